"""Cameras, and scenes from files and from arrays."""
import dataclasses
import os
import pickle
import shutil

import numpy as np
import pytest

import hashlight
from hashlight import Camera, Scene


def test_a_scene_lists_its_frames(scene):
    frame = scene.frames[0]
    assert {frame.split for frame in scene.frames} == {"train", "test"}
    assert frame.photo.shape == (frame.camera.height, frame.camera.width, 4)
    assert frame.photo.dtype == np.float32 and frame.depth is None
    assert "train" in repr(scene) and frame.name in repr(frame)


def test_a_frame_outlives_its_scene(scene):
    frame = hashlight.open_scene(hashlight.DEMO, downscale=8).frames[3]
    np.testing.assert_array_equal(frame.photo, scene.frames[3].photo)


def test_a_missing_photo_is_a_warning_at_the_callers_line(scene, tmp_path):
    folder = tmp_path / os.fsdecode(b"not utf-8 \xff")
    shutil.copytree(hashlight.DEMO, folder)
    (folder / scene.frames[0].name).unlink()
    with pytest.warns(hashlight.HashlightWarning, match="skipped 1") as caught:
        opened = hashlight.open_scene(folder, downscale=8)
    assert caught[0].filename == __file__
    assert opened.source == folder and len(opened.skipped) == 1
    with pytest.raises(hashlight.Error, match="not utf-8"):
        hashlight.open_scene(folder / "absent")


@pytest.mark.parametrize("keywords, error", [
    (dict(path=3), TypeError), (dict(path=""), ValueError), (dict(path="a\0b"), ValueError),
    (dict(downscale=0), ValueError), (dict(downscale=2.5), TypeError),
    (dict(downscale="2"), TypeError), (dict(downscale=True), TypeError),
    (dict(downscale=10**400), ValueError), (dict(holdout=-1), ValueError),
    (dict(masks="some"), ValueError), (dict(depth_scale=float("nan")), ValueError),
    (dict(opencv_axes="no"), TypeError)])
def test_a_wrong_keyword_raises(keywords, error):
    with pytest.raises(error):
        hashlight.open_scene(**{"path": hashlight.DEMO, **keywords})


def test_a_scene_from_arrays_trains_as_its_files_do(scene):
    frames = [frame for frame in scene.frames if frame.split == "train"]
    built = Scene.from_arrays(np.stack([frame.photo for frame in frames]),
                              [frame.camera for frame in frames], premultiplied=True, holdout=8)
    assert [frame.split for frame in built.frames].count("test") == (len(frames) + 7) // 8
    np.testing.assert_allclose(built.frames[0].photo, frames[1].photo, atol=1e-4)
    testbed = hashlight.Testbed(built, backend="cpu")
    testbed.train(steps=60)
    assert testbed.evaluate().psnr > 20
    testbed.save("built.hlight")
    assert hashlight.Testbed("built.hlight", backend="cpu").stats.step == 60


@pytest.mark.parametrize("dtype, full", [(np.uint8, 255), (np.uint16, 65535), (np.float16, 1)])
def test_images_keep_their_pixels_in_any_layout(dtype, full):
    image = (np.random.default_rng(1).random((3, 6, 8)) * full).astype(dtype).T[::-1]
    mask, depth = np.ones((8, 6), bool), np.arange(48).reshape(8, 6)
    mask[2, 3] = False
    frame = Scene.from_arrays([image], [Camera(6, 8, 10)], masks=[mask], depths=[depth]).frames[0]
    np.testing.assert_allclose(frame.photo[mask][:, :3], image[mask] / full, atol=1e-4)
    np.testing.assert_array_equal(frame.photo[..., 3], mask)
    np.testing.assert_array_equal(frame.depth, depth)


@pytest.mark.parametrize("keywords, error", [
    (dict(images=[], cameras=[]), hashlight.Error), (dict(cameras=[]), ValueError),
    (dict(cameras=[np.eye(4)]), TypeError), (dict(images=[np.zeros((8, 6))]), ValueError),
    (dict(images=[np.zeros((6, 8, 3))]), hashlight.Error),
    (dict(images=[np.zeros((0, 6, 3))]), hashlight.Error),
    (dict(images=[np.zeros((8, 6, 3), int)]), TypeError),
    (dict(images=[np.full((8, 6, 3), 255.0)]), ValueError),
    (dict(images=[np.full((8, 6, 3), np.nan)]), ValueError),
    (dict(masks=[np.ones(6)]), ValueError), (dict(depths=[np.ones(6)]), ValueError),
    (dict(depths=[np.ones((6, 8))]), hashlight.Error),
    (dict(depths=[np.ones((0, 6))]), hashlight.Error), (dict(points=np.ones((5, 2))), ValueError),
    (dict(points=[[np.inf, 0, 0]]), hashlight.Error), (dict(names=[3]), TypeError)])
def test_wrong_arrays_raise(keywords, error):
    with pytest.raises(error):
        Scene.from_arrays(**{"images": [np.zeros((8, 6, 3))], "cameras": [Camera(6, 8, 10)],
                             **keywords})


def test_opencvs_camera_projects_its_target_to_the_principal_point():
    for position, target in np.random.default_rng(2).normal(size=(20, 2, 3)):
        camera = Camera.look_at(position, target, width=40, height=30)
        to_opencv = np.linalg.inv(camera.pose @ np.diag([1, -1, -1, 1]))
        np.testing.assert_allclose(to_opencv @ [*target, 1],
                                   [0, 0, np.linalg.norm(target - position), 1], atol=1e-9)
        again = Camera.from_opencv(40, 30, [[50, 0, 20], [0, 50, 15], [0, 0, 1]], to_opencv)
        np.testing.assert_allclose(again.pose, camera.pose, atol=1e-9)
        assert camera.pose[2, 1] > 0 and np.linalg.det(camera.pose) == pytest.approx(1)


def test_a_camera_keeps_its_lens_and_its_motion():
    end = Camera.look_at((1, 2, 3), (0, 0, 0)).pose
    camera = Camera(40, 30, 50, lens="opencv", distortion={"k1": 0.25}, end_pose=end,
                    shutter=(0, 0, 1, 0))
    twice = pickle.loads(pickle.dumps(camera)).resized(80, 60)
    assert (twice.fx, twice.cy, twice.distortion) == (100, 30, {"k1": 0.25})
    assert twice.shutter == (0, 0, 1, 0)
    np.testing.assert_array_equal(twice.end_pose, end)


@pytest.mark.parametrize("change", [
    dict(width=0), dict(fx=0), dict(cx=np.nan), dict(pose=np.eye(3)), dict(pose=np.zeros((3, 4))),
    dict(pose=np.ones((4, 4))), dict(lens="wide"), dict(distortion={"k1": 0.1}),
    dict(end_pose=np.eye(4), shutter=(1,))])
def test_a_wrong_camera_raises(change):
    with pytest.raises(ValueError):
        dataclasses.replace(Camera(40, 30, 50), **change)
