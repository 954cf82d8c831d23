"""The package as a whole: its version, its types and its examples."""
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hashlight

ROOT = Path(__file__).resolve().parents[2]


def test_the_version_is_the_projects():
    stated = re.search(r"project\(Hashlight VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert hashlight.__version__ == stated[1]


def test_the_stubs_are_those_of_the_extension():
    pytest.importorskip("mypy")
    found = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "--concise", "--mypy-config-file",
         ROOT / "setup.cfg", "hashlight._core", "hashlight._parts"], capture_output=True, text=True)
    # pybind11's metaclass has no name that a stub could give.
    assert [line for line in (found.stdout + found.stderr).splitlines()
            if not line.endswith("metaclass differs")] == []


def test_a_failed_installation_names_the_packages_that_the_build_needs():
    needed = re.search(r"build_packages=\((.*?)\)", (ROOT / "scripts/setup.sh").read_text(), re.S)
    named = re.search(r'apt-get install (.*?)"""', (ROOT / "pyproject.toml").read_text(), re.S)
    from_pip = {"cmake", "ninja-build"}
    for_the_program = {"libcli11-dev", "libgtest-dev", "libglew-dev", "libglfw3-dev", "libx11-dev",
                       "libimgui-dev", "libfontconfig-dev", "fonts-dejavu-core"}
    assert set(needed[1].split()) - set(named[1].split()) == from_pip | for_the_program


def test_the_manuals_examples_run():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    exec("".join(blocks), {})
    assert {"demo.hlight", "demo.glb", "demo.html", "frames"} <= set(os.listdir())


def test_the_example_runs():
    subprocess.run([sys.executable, ROOT / "examples/python/train_and_render.py", hashlight.DEMO,
                    "0.2", "8"], check=True)
    assert np.load("view.npz")["color"].shape[2] == 4
