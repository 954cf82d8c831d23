"""What the tests of the package share: the demo scene, small, and a model of it."""
import os
import subprocess

import pytest

import hashlight

STEPS = 100


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def scene():
    return hashlight.open_scene(hashlight.DEMO, downscale=8)


@pytest.fixture(scope="session")
def snapshot(scene, tmp_path_factory):
    testbed = hashlight.Testbed(scene, backend="cpu")
    testbed.train(steps=STEPS)
    file = tmp_path_factory.mktemp("model") / "demo.hlight"
    testbed.save(file)
    return file


@pytest.fixture
def trained(scene, snapshot):
    return hashlight.Testbed(scene, snapshot, backend="cpu")


@pytest.fixture
def untrained(scene):
    """Its steps take little time."""
    return hashlight.Testbed(scene, backend="cpu", config={"training.batch_size": 4096})


@pytest.fixture
def command_line():
    def run(*arguments):
        subprocess.run([os.environ["HASHLIGHT_EXECUTABLE"], hashlight.DEMO, "--downscale", "8",
                        "--no-gui", "--backend", "cpu", *map(str, arguments)], check=True)
    if "HASHLIGHT_EXECUTABLE" not in os.environ:
        pytest.skip("HASHLIGHT_EXECUTABLE does not name the program")
    return run
