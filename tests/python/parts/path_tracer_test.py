"""`PathTracer` on the CPU."""
import dataclasses
import signal

import numpy as np
import pytest

import hashlight
from small_scenes import camera_above, floor_scene, noise

CAMERA = camera_above()
WEIGHTS = noise(12, 12, 3, seed=7, low=0.0)


def tracer_of(scene):
    return hashlight.PathTracer(scene, environment=1.0, backend="cpu")


def loss(tracer, **options):
    return (tracer.forward(CAMERA, **options)[..., :3] * WEIGHTS).sum(dtype=np.float64)


def test_a_floor_under_a_white_sky_shows_its_albedo():
    tracer = tracer_of(floor_scene(albedo=(0.2, 0.5, 0.8)))
    picture = tracer.forward(CAMERA, samples_per_pixel=16, strategy="bsdf", show_environment=False)
    assert picture.shape == (12, 12, 4) and picture.dtype == np.float32
    assert picture[6, 6] == pytest.approx([0.2, 0.5, 0.8, 1], abs=1e-3)
    assert not picture[0, 0].any()
    assert repr(tracer) == "<PathTracer of 2 faces, 1 materials and 1 textures on cpu>"


def test_textures_and_light_have_the_gradients_of_finite_differences():
    scene = floor_scene()
    tracer = tracer_of(scene)
    gradient = tracer.backward(CAMERA, WEIGHTS, seed=3)
    before, step = loss(tracer, seed=3), noise(4, 4, 3, seed=8, low=0.0) / 10
    assert gradient.environment[..., :3].sum() == pytest.approx(before, rel=1e-3)
    tracer.set_texture(0, scene.textures[0] + step)
    assert (gradient.textures[0][..., :3] * step).sum() == pytest.approx(
        loss(tracer, seed=3) - before, rel=1e-3)


def test_materials_and_fog_have_gradients():
    tracer = tracer_of(floor_scene(albedo=0.5, emission=0.3))
    gradient, before = tracer.backward(CAMERA, WEIGHTS).materials[0], loss(tracer)
    tracer.set_material(-1, dataclasses.replace(tracer.materials[0], albedo=(0.5, 0.6, 0.5)))
    assert gradient.albedo[1] * 0.1 == pytest.approx(loss(tracer) - before, rel=1e-2)
    clear = loss(tracer)
    tracer.set_medium(hashlight.Medium(0.3, 0, [[-2, -2, 0.1], [2, 2, 2]]))
    assert loss(tracer) < 0.8 * clear and all(tracer.backward(CAMERA, WEIGHTS).absorption < 0)
    tracer.set_medium(None)
    assert loss(tracer) == clear


def test_the_silhouettes_gradient_is_that_of_the_covered_area():
    scene = floor_scene()
    tracer = tracer_of(scene)
    options = dict(samples_per_pixel=64, show_environment=False)
    gradient = tracer.geometry(CAMERA, np.tile([0.0, 0, 0, 1], (12, 12, 1)), **options)
    # The square covers 64 pixels, which grow with the square of its size.
    assert (gradient.positions * scene.positions).sum() == pytest.approx(2 * 64, rel=0.05)
    assert gradient.normals is None
    tracer.move_vertices(np.multiply(scene.positions, 0.5))
    assert tracer.forward(CAMERA, **options)[..., 3].sum() == pytest.approx(16, rel=0.02)


def test_a_scene_comes_from_a_file_and_from_a_tracer(tmp_path):
    (tmp_path / "red.mtl").write_text("newmtl red\nKd 1 0 0\n")
    (tmp_path / "face.obj").write_text(
        "mtllib red.mtl\nusemtl red\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\nl 1 2\n")
    with pytest.warns(UserWarning, match="lines"):
        tracer = tracer_of(tmp_path / "face.obj")
    red, green, *_ = tracer.forward(CAMERA, strategy="bsdf")[6, 6]
    assert (red, green) == pytest.approx((1, 0), abs=1e-3)

    use = hashlight.TextureUse(0, wrap_u="mirror", nearest=True)
    first = tracer_of(floor_scene(type="rough_plastic", roughness=0.25, albedo_texture=use))
    assert repr(first.materials[0]) == (
        f"Material('rough_plastic', albedo_texture={use}, roughness=0.25)")
    assert np.array_equal(tracer_of(first.scene).forward(CAMERA), first.forward(CAMERA))


def test_a_signal_ends_a_long_picture():
    tracer = tracer_of(floor_scene())
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            tracer.forward(CAMERA, samples_per_pixel=2**24)
    finally:
        signal.signal(signal.SIGALRM, earlier)
    assert tracer.forward(CAMERA).any()


def changed(**members):
    return lambda _: tracer_of(dataclasses.replace(floor_scene(), **members))


@pytest.mark.parametrize("error, text, action", [
    (hashlight.Error, "names vertex 4", changed(faces=[[0, 1, 4]])),
    (ValueError, "faces", changed(faces=[[0, 1, -1]])),
    (TypeError, "integers", changed(faces=[[0, 1, 2.0]])),
    (ValueError, "uvs", changed(uvs=[[0, 0]])),
    (hashlight.Error, "names texture 0", changed(textures=[])),
    (TypeError, "Material", changed(materials=["red"])),
    (ValueError, "type", changed(materials=[hashlight.Material("wood")])),
    (hashlight.Error, "missing.glb", lambda _: tracer_of("missing.glb")),
    (IndexError, "no texture 1", lambda tracer: tracer.set_texture(1, WEIGHTS)),
    (TypeError, "floats", lambda tracer: tracer.set_texture(0, WEIGHTS.astype(np.uint8))),
    (hashlight.Error, "negative", lambda tracer: tracer.set_texture(0, -WEIGHTS)),
    (hashlight.Error, "0x0", lambda tracer: tracer.set_environment(np.empty((0, 0, 3)))),
    (hashlight.Error, "1 positions", lambda tracer: tracer.move_vertices([[0, 0, 0]])),
    (TypeError, "Medium", lambda tracer: tracer.set_medium(0.5)),
    (TypeError, "Camera", lambda tracer: tracer.forward(None)),
    (TypeError, "spp", lambda tracer: tracer.forward(CAMERA, spp=2)),
    (ValueError, "bounces", lambda tracer: tracer.forward(CAMERA, bounces=17)),
    (ValueError, "out", lambda tracer: tracer.forward(CAMERA, out=WEIGHTS)),
    (hashlight.Error, "12x12", lambda tracer: tracer.backward(CAMERA, WEIGHTS[1:])),
    (hashlight.Error, "not finite", lambda tracer: tracer.geometry(CAMERA, WEIGHTS * np.nan)),
])
def test_bad_arguments_raise(error, text, action):
    with pytest.raises(error, match=text):
        action(tracer_of(floor_scene()))
