"""Training, rendering, scoring, editing and exporting."""
import io
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import hashlight

SMALL_MESH = dict(resolution=32, texture_size=64, max_faces=500)


def test_it_does_what_the_command_line_does(trained, command_line):
    command_line("--n_steps", trained.stats.step, "--report", "theirs.json", "--save_snapshot",
                 "theirs.hlight", "--save_mesh", "theirs.ply", "--marching_cubes_res", 32)
    trained.save_report("ours.json")
    trained.save_mesh("ours.ply", resolution=32)
    ours, theirs = (json.loads(Path(f"{name}.json").read_text()) for name in ("ours", "theirs"))
    for key in ("steps", "psnr", "views", "seed", "split"):
        assert ours[key] == theirs[key]
    assert Path("ours.ply").read_bytes() == Path("theirs.ply").read_bytes()


def test_a_picture_is_the_one_that_is_scored(trained, scene):
    frame = scene.frames[-1]
    picture = trained.render(frame.camera)
    assert picture.shape == frame.photo.shape and picture.dtype == np.float32
    psnr = -10 * np.log10(np.mean((picture - frame.photo)[..., :3] ** 2))
    evaluation = trained.evaluate()
    assert evaluation.views[frame.name].psnr == pytest.approx(psnr, abs=0.05)
    assert evaluation.psnr > 20 and evaluation.verified
    over_red = trained.render(frame.camera, background=(1, 0, 0))
    np.testing.assert_allclose(over_red, picture + (1 - picture[..., 3:]) * [1, 0, 0, 1], atol=1e-6)


def test_a_picture_in_bands_is_whole(trained):
    camera = trained.home_view.resized(96, 96)
    assert np.abs(trained.render(camera, spp=32) - trained.render(camera, spp=16)).mean() < 0.005


def test_depth_and_normals_describe_the_surface(trained, scene):
    camera = scene.frames[0].camera
    depth, normals = trained.render_depth(camera), trained.render_normals(camera)
    met = depth > 0
    assert np.mean(met == (scene.frames[0].photo[..., 3] > 0.5)) > 0.9
    assert np.median(depth[met]) == pytest.approx(np.linalg.norm(camera.position), rel=0.3)
    assert np.median(np.linalg.norm(normals[met], axis=1)) == pytest.approx(1)
    assert np.mean(normals[met] @ camera.pose[:3, 2]) > 0.3
    trained.scale = 2
    np.testing.assert_allclose(trained.render_depth(camera), 2 * depth, rtol=1e-3)


def test_edits_reach_pictures_and_snapshots(trained):
    whole = trained.render()[..., 3].sum()
    trained.remove_floaters()
    trained.configure({"training": {"distortion": np.float32(0.125)}})
    trained.crop = hashlight.Box(trained.bounds.center, np.divide(trained.bounds.size, 8))
    trained.save("small.hlight", compact=True)
    alone = hashlight.Testbed("small.hlight", backend="cpu")
    assert 0 < alone.render()[..., 3].sum() < whole / 2
    assert alone.config["training"]["distortion"] == 0.125
    np.testing.assert_allclose(alone.crop.size, trained.crop.size)
    with pytest.raises(hashlight.Error, match="no photos"):
        alone.train(steps=1)
    with pytest.raises(hashlight.Error, match="no held-out"):
        alone.evaluate()


def test_the_callback_follows_and_stops_training(untrained):
    steps = []
    untrained.train(steps=5, callback=lambda stats: steps.append(stats.step), every=0)
    assert steps == [1, 2, 3, 4, 5]
    assert untrained.train(seconds=1000, callback=lambda stats: stats.step < 8, every=0).step == 8
    assert untrained.train(steps=0).step == 8
    assert untrained.train(seconds=0.05).progress == 1
    assert "a field at step" in repr(untrained)


def test_a_terminal_gets_a_bar_that_is_wiped(untrained, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    untrained.train(seconds=0.3)
    shown = terminal.getvalue()
    assert "training █" in shown and shown.endswith(" \r")
    untrained.progress = False
    untrained.train(seconds=0.3)
    assert terminal.getvalue() == shown


def test_splats_are_exported_and_open_again(trained, scene):
    trained.save_splats("a.ply", steps=10, max_splats=2000)
    assert not trained.shows_splats and 0 < trained.n_splats <= 2000
    trained.save_page("a.html", title="<b>Ours", tour=[frame.camera for frame in scene.frames[:3]])
    page = Path("a.html").read_text()
    assert "Ours</title>" in page and "<b>Ours" not in page
    trained.shows_splats = True
    for file in ("a.ply", "a.html"):
        opened = hashlight.Testbed(scene, file, backend="cpu")
        assert opened.evaluate().psnr == pytest.approx(trained.evaluate().psnr, abs=0.3)

    trained.shows_splats = False
    trained.train(steps=1)
    trained.save_splats("b.spz", steps=1, max_splats=500)
    trained.shows_splats = True
    assert trained.stats.step == 1


def test_an_asset_opens_and_is_relit(trained):
    trained.save_asset("a.glb", steps=1, **SMALL_MESH)
    mesh = hashlight.Testbed("a.glb", backend="cpu")
    camera = mesh.home_view.resized(16, 16)
    mesh.light((1, 0, 0), bounces=1)
    red = mesh.render(camera).sum(axis=(0, 1))
    assert red[0] > 1 and red[1] == 0
    mesh.light(1.0)
    assert mesh.render(camera)[..., 1].sum() > 1
    mesh.light("a_environment.exr", show=True)
    assert mesh.render(camera)[..., 3].min() == pytest.approx(1)
    with pytest.raises(hashlight.Error, match="cannot be trained"):
        mesh.train(steps=1)
    with pytest.raises(hashlight.Error, match="only a mesh"):
        trained.light((1, 1, 1))


def test_the_other_files_are_written(trained, scene):
    trained.save_points("points.ply", resolution=32, max_points=100)
    assert b"element vertex 100\n" in Path("points.ply").read_bytes()
    trained.save_volume("density.raw", resolution=16)
    assert np.fromfile("density.raw", np.float32).max() > 1
    trained.save_cameras("cameras.json")
    assert len(hashlight.open_scene("cameras.json", downscale=8).frames) == len(scene.frames)
    trained.save_video("frames/a.png", [frame.camera for frame in scene.frames[:3]],
                       width=16, fps=2)
    assert len(list(Path("frames").iterdir())) == 4


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is missing")
def test_a_video_is_filmed_along_a_planned_path(trained):
    trained.save_video("a.mp4", width=32, fps=4, seconds=1, spp=1)
    assert Path("a.mp4").read_bytes()[4:8] == b"ftyp"


def test_an_edited_copy_of_the_config_is_taken(untrained):
    config = untrained.config
    config["optimizer"]["nested"]["learning_rate"] = 0.125
    config["training"]["distortion"] = 0.25
    untrained.configure(config)
    assert untrained.config == config


def test_a_tilde_is_the_home_folder(untrained, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "my home ü"))
    untrained.save("~/a.hlight")
    assert (tmp_path / "my home ü/a.hlight").exists() and not Path("~").exists()
    assert hashlight.Testbed(Path("~/a.hlight"), backend="cpu").stats.step == 0


def test_outputs_are_checked_before_any_work(trained, snapshot):
    shutil.copy(snapshot, "model.json")
    with pytest.raises(hashlight.Error, match="model.json"):
        trained.save_report("model.json")
    assert Path("model.json").read_bytes() == snapshot.read_bytes()
    with pytest.raises(hashlight.Error, match=".html"):
        trained.save_page("page.txt")
    assert trained.n_splats == 0


@pytest.mark.parametrize("call, error", [
    (lambda t: t.train(steps=-1), ValueError), (lambda t: t.train(steps=1.5), TypeError),
    (lambda t: t.train(seconds=np.nan), ValueError), (lambda t: t.train(callback=3), TypeError),
    (lambda t: t.render(np.eye(4)), TypeError), (lambda t: t.render(spp=0), ValueError),
    (lambda t: t.render(background=(1, 1)), ValueError), (lambda t: t.render(mode="x"), ValueError),
    (lambda t: t.render(hashlight.Camera(10**6, 10**6, 50)), hashlight.Error),
    (lambda t: t.evaluate("scene"), TypeError), (lambda t: t.save(None), TypeError),
    (lambda t: t.save_mesh("a.ply", resolution=10**6), ValueError),
    (lambda t: t.save_video("a.mp4", [t.home_view]), ValueError),
    (lambda t: t.save_splats("a.ply"), hashlight.Error),
    (lambda t: t.configure({"no.such": 1}), hashlight.Error),
    (lambda t: setattr(t, "crop", hashlight.Box((0, 0, 0), (-1, 1, 1))), ValueError),
    (lambda t: setattr(t, "shows_splats", True), hashlight.Error),
    (lambda t: hashlight.Testbed(), TypeError), (lambda t: hashlight.Testbed(3), TypeError),
    (lambda t: hashlight.Testbed(t.scene, backend="gpu"), ValueError),
    (lambda t: hashlight.Testbed(t.scene, device=hashlight.gpu_count()), hashlight.Error)])
def test_a_wrong_call_raises_and_leaves_the_model_usable(untrained, call, error):
    with pytest.raises(error):
        call(untrained)
    assert untrained.train(steps=0).step == 0


@pytest.mark.skipif(hashlight.gpu_count() == 0, reason="there is no GPU")
def test_the_gpu_scores_as_the_cpu_does(trained, scene, snapshot):
    testbed = hashlight.Testbed(scene, snapshot, device=0)
    assert testbed.backend == "cuda"
    assert testbed.evaluate().psnr == pytest.approx(trained.evaluate().psnr, abs=0.1)
    assert testbed.train(steps=100).step == trained.stats.step + 100
