"""The commands of the tutorial and the README, read from those pages and run on tiny budgets."""
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import hashlight

Image = pytest.importorskip("PIL.Image")
ROOT = Path(__file__).resolve().parents[3]

EVERY_RUN = "--backend cpu --downscale 2 --screenshot_spp 1"
NEW_MODEL = "--n_steps 200"
BY_OUTPUT = {
    "--save_page": "--n_steps 20 --max_splats 5000",
    "--save_mesh": "--marching_cubes_res 32 --mesh_views 6 --texture_size 128",
    "--video_output": "--width 48 --height 48 --video_fps 1",
}

pytestmark = pytest.mark.skipif(
    "HASHLIGHT_EXECUTABLE" not in os.environ or not all(map(shutil.which, ("colmap", "ffmpeg"))),
    reason="needs HASHLIGHT_EXECUTABLE, colmap and ffmpeg")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return tmp_path_factory.mktemp("walk")


@pytest.fixture(autouse=True)
def readers_folder(scratch_folder, shared, monkeypatch):
    """The tests share the video and the cache, so that COLMAP runs once. No window opens."""
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from demo.footage import film
    if not (shared / "walk.mp4").exists():
        film(shared / "walk.mp4")
        (shared / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(shared)
    monkeypatch.setenv("XDG_CACHE_HOME", str(shared / "cache"))
    for display in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(display, raising=False)


def with_budget(arguments):
    """The budgets replace the page's own values for those flags."""
    opens_a_model = arguments[0].endswith((".hlight", ".html"))
    budgets = [EVERY_RUN, "" if opens_a_model else NEW_MODEL]
    budgets += [flags for output, flags in BY_OUTPUT.items() if output in arguments]
    words = " ".join(budgets).split()
    for flag, value in zip(words[::2], words[1::2]):
        at = arguments.index(flag) if flag in arguments else len(arguments)
        arguments = [*arguments[:at], flag, value, *arguments[at + 2:]]
    return arguments


def follow(page):
    """Runs the page's commands in their order, and returns all that they print."""
    printed = ""
    for block in re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S):
        for line in block.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if not arguments:  # It would build the project.
                assert os.access(ROOT / program, os.X_OK)
                continue
            assert program in ("hashlight", "scripts/run")
            run = subprocess.run([os.environ["HASHLIGHT_EXECUTABLE"], *with_budget(arguments)],
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            assert run.returncode == 0, f"{line}\n{run.stdout}"
            printed += run.stdout
    return printed


def psnr_in(printed):
    return float(re.search(r"PSNR ([\d.]+) dB", printed)[1])


def test_the_tutorial_leads_from_a_video_to_a_page():
    printed = follow("docs/tutorial.md")
    placed, pictures = map(int, re.search(r"COLMAP placed (\d+) of (\d+)", printed).groups())
    assert placed >= 0.9 * pictures
    assert psnr_in(printed) > 20
    assert "levelled on the ground" in printed
    assert "warning" not in printed

    cropped = np.asarray(Image.open("cropped/home.png").convert("RGB"))
    assert 0.2 < cropped.any(axis=2).mean() < 0.9
    page = hashlight.Testbed("walk.html", backend="cpu")
    assert page.render(page.home_view)[..., 3].mean() > 0.2
    assert "<title>My first capture</title>" in Path("walk.html").read_text(encoding="utf-8")
    for file in ("depth/home.png", "orbit.mp4", "walk.glb", "walk.ply"):
        assert os.path.getsize(file) > 1000


def test_the_readmes_commands_run():
    assert psnr_in(follow("README.md")) > 20
    assert len(os.listdir("shots")) == 6
    for file in ("demo.glb", "demo.mp4"):
        assert os.path.getsize(file) > 1000
