"""What the package says to honest mistakes."""
import pickle

import pytest

import hashlight


def test_the_librarys_advice_names_keywords():
    scene = hashlight.open_scene(hashlight.DEMO, downscale=32, holdout=8)
    assert scene.notes[0].startswith("holdout is not applied")
    frame = scene.frames[0]
    with pytest.raises(hashlight.Error, match=": holdout=1 leaves"):
        hashlight.Scene.from_arrays([frame.photo], [frame.camera], holdout=1)


@pytest.mark.parametrize("text, reworded", [
    ("use --downscale or --network fast", 'use downscale or network="fast"'),
    ("add --invert_poses --depth_scale 1e-03", "add invert_poses=True depth_scale=1e-03"),
    ("with --set encoding.contraction=0", 'with config={"encoding.contraction": 0}'),
    ("poses (see --inspect)", "poses (see the command line's --inspect)"),
    ("a --crop.png, a--crop and a --crop/b", "a --crop.png, a--crop and a --crop/b")])
def test_flags_are_reworded_once(text, reworded):
    error = pickle.loads(pickle.dumps(hashlight.Error(text)))
    assert type(error) is hashlight.Error and str(error) == reworded


def test_a_model_in_the_place_of_a_scene_is_named(untrained):
    untrained.save("a.hlight")
    with pytest.raises(hashlight.Error, match="a.hlight: holds a model"):
        hashlight.Testbed("a.hlight", hashlight.DEMO)


def test_frames_cannot_share_a_name(scene):
    frame = scene.frames[0]
    with pytest.raises(ValueError, match="names"):
        hashlight.Scene.from_arrays([frame.photo] * 2, [frame.camera] * 2, names=["a", "a"])


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_pickling_works_or_names_the_remedy(untrained, protocol):
    mesh = hashlight.MeshScene([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
    for value in (untrained, untrained.scene, hashlight.PathTracer(mesh, backend="cpu")):
        with pytest.raises(TypeError, match="cannot be pickled; "):
            pickle.dumps(value, protocol)
    lattice = hashlight.Lattice([[0, 1, 2, 3]]).transposed(2, 2)
    twin = pickle.loads(pickle.dumps(lattice, protocol))
    assert twin.coordinates.tolist() == lattice.coordinates.tolist() and len(twin) == 8
