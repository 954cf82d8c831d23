"""`HashGrid` and `NerfNetwork` on the host, and their way into and out of a model."""
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hashlight
from small_scenes import SMALL_GRID, lively, noise, relative_error, samples


def test_a_grid_knows_its_size_and_its_levels():
    grid = hashlight.HashGrid(n_levels=16, n_features_per_level=2, log2_hashmap_size=19,
                              base_resolution=16, per_level_scale=1.5)
    sizes = [16**3, 24**3, 36**3, 54**3] + 12 * [2**19]
    assert grid.n_params == 2 * sum(sizes)
    assert list(np.diff(grid.offsets)) == [level.entries for level in grid.levels] == sizes
    assert f"{grid.n_params:,} parameters" in repr(grid)


def test_a_table_is_a_view_and_holds_the_vertices_by_z_y_x():
    grid = hashlight.HashGrid(**SMALL_GRID)
    level = grid.level(0)
    grid.set_table(0, noise(level.entries, 2))
    grid.table(-1)[:] = 5
    vertex = np.array([1, 3, 2])
    features = grid.forward([(vertex - 0.5) / level.scale])
    assert features.shape == (1, grid.n_outputs) and features.dtype == np.float32
    assert features[0, :2] == pytest.approx(grid.table(0).reshape(4, 4, 4, 2)[2, 3, 1], abs=1e-5)
    assert features[0, -2:] == pytest.approx([5, 5])


def slopes(function, values, step):
    """For each row, the derivative of `function`'s row along a row of `step`."""
    return (function(values + 1e-4 * step) - function(values - 1e-4 * step)) / 2e-4


def test_the_networks_gradients_are_those_of_finite_differences():
    network = lively(hashlight.NerfNetwork(**SMALL_GRID, n_extra_inputs=3))
    inputs = dict(zip(("points", "directions", "extra"), samples(100, 3)))
    d_outputs = noise(100, 4, seed=4)
    gradients = network.backward(**inputs, d_outputs=d_outputs)
    for name, values in inputs.items():
        step = noise(100, 3, seed=5)
        expected = slopes(
            lambda moved: (network.forward(**inputs | {name: moved}) * d_outputs).sum(1),
            values, step)
        errors = abs((getattr(gradients, name) * step).sum(1) - expected)
        assert np.median(errors) < 0.02 * np.median(abs(expected)), name

    step = gradients.params / np.linalg.norm(gradients.params)
    expected = slopes(lambda moved: (network.forward(**inputs, params=moved) * d_outputs).sum(),
                      network.params, step)
    assert gradients.params @ step == pytest.approx(expected, rel=0.01)


def test_density_is_the_last_output_and_the_grid_and_matrices_are_views():
    network = lively(hashlight.NerfNetwork(**SMALL_GRID))
    points, directions, _ = samples(70, 0)
    first, second = network.matrices[:2]
    by_hand = np.maximum(network.grid.forward(points) @ first[:, :8].T, 0) @ second[0]
    assert relative_error(network.density(points), by_hand) < 1e-5
    assert np.array_equal(network.density(points), network.forward(points, directions)[:, 3])

    d_outputs = noise(70, 4) * [0, 0, 0, 1]
    alone = network.density_backward(points, d_outputs[:, 3])
    whole = network.backward(points, directions, d_outputs=d_outputs)
    assert relative_error(alone.params, whole.params) < 1e-5
    assert relative_error(alone.points, whole.points) < 1e-5


def test_results_go_where_they_are_asked_to():
    grid = lively(hashlight.HashGrid(**SMALL_GRID))
    points = samples(5, 0)[0]
    out, d_params = np.empty((5, 8), np.float32), np.ones(grid.n_params, np.float32)
    assert grid.forward(np.asfortranarray(points, np.float64), out=out) is out
    gradients = grid.backward(points, np.ones((5, 8)), d_params=d_params, d_points=False)
    assert gradients.params is d_params and gradients.points is None
    assert d_params @ grid.params == pytest.approx(out.sum(), abs=1e-4)
    assert grid.forward(np.empty((0, 3))).shape == (0, 8)
    assert not grid.backward(np.empty((0, 3)), np.empty((0, 8))).params.any()


def test_a_network_survives_pickling_and_serves_threads():
    network = lively(hashlight.NerfNetwork(**SMALL_GRID, color_neurons=32))
    points, directions, _ = samples(300, 0)
    twin = pickle.loads(pickle.dumps(network))
    with ThreadPoolExecutor(3) as pool:
        for outputs in pool.map(lambda _: twin.forward(points, directions), range(6)):
            assert np.array_equal(outputs, network.forward(points, directions))


class OnAMissingGpu:
    def __dlpack_device__(self):
        return 2, 99


POINTS = np.full((2, 3), 0.5, np.float32)


@pytest.mark.parametrize("error, text, action", [
    (ValueError, "n_levels", lambda _: hashlight.HashGrid(n_levels=33)),
    (TypeError, "n_levels", lambda _: hashlight.HashGrid(n_levels=2.5)),
    (ValueError, "2\\^30", lambda _: hashlight.HashGrid(log2_hashmap_size=28)),
    (ValueError, "seed", lambda _: hashlight.HashGrid(seed=-1)),
    (ValueError, "color_neurons", lambda _: hashlight.NerfNetwork(color_neurons=50)),
    (IndexError, "no level 4", lambda net: net.grid.table(4)),
    (TypeError, "integer", lambda net: net.grid.table(1.0)),
    (ValueError, "shape", lambda net: net.grid.set_table(0, np.zeros(2))),
    (ValueError, "shape", lambda net: setattr(net, "params", 0)),
    (ValueError, "points must have the shape", lambda net: net.density(np.zeros((2, 2)))),
    (TypeError, "real numbers", lambda net: net.density(None)),
    (TypeError, "real numbers", lambda net: net.density(POINTS * 1j)),
    (hashlight.Error, "unit cube", lambda net: net.density(POINTS * np.nan)),
    (ValueError, "directions", lambda net: net.forward(POINTS, POINTS[:1])),
    (ValueError, "0 extra inputs", lambda net: net.forward(POINTS, POINTS, POINTS)),
    (ValueError, "params", lambda net: net.density(POINTS, params=net.grid.params)),
    (TypeError, "float32", lambda net: net.density(POINTS, out=np.zeros(2))),
    (ValueError, "shares", lambda net: net.density_backward(POINTS, [1, 1], d_points=POINTS)),
    (ValueError, "stream", lambda net: net.density(POINTS, stream=0)),
    (ValueError, "on the host", lambda net: net.density(POINTS, params=OnAMissingGpu())),
    (ValueError, "params=", lambda net: net.density(OnAMissingGpu())),
    (hashlight.Error, "no GPU 99", lambda net: net.density(OnAMissingGpu(), params=net.params)),
])
def test_bad_arguments_raise(error, text, action):
    with pytest.raises(error, match=text):
        action(hashlight.NerfNetwork(**SMALL_GRID))


def test_a_table_goes_into_a_checkpoint_and_comes_out(scene, untrained):
    untrained.train(steps=5)
    camera = scene.frames[0].camera
    before, original = untrained.render(camera), hashlight.NerfNetwork.from_model(untrained)
    grid = hashlight.HashGrid.from_model(untrained)
    table = noise(*grid.table(1).shape).astype(np.float16)
    grid.set_table(1, table)
    grid.put_into(untrained)
    assert abs(untrained.render(camera) - before).max() > 0.01
    untrained.save("changed.hlight")

    network = hashlight.NerfNetwork.from_model("changed.hlight")
    assert np.array_equal(network.grid.table(1), table)
    assert relative_error(network.matrices[0], original.matrices[0]) < 1e-3
    original.put_into(untrained)
    assert np.array_equal(untrained.render(camera), before)
    with pytest.raises(ValueError, match="n_levels"):
        hashlight.HashGrid(**grid.options | dict(n_levels=2)).put_into(untrained)


def test_a_models_inputs_follow_its_frame(untrained):
    points, directions, _ = samples(4, 0)
    inputs = hashlight.network_inputs(untrained, points * 0.2, directions)
    assert hashlight.NerfNetwork.from_model(untrained).forward(*inputs).shape == (4, 4)
    untrained.scale = 3
    scaled = hashlight.network_inputs(untrained, points * 0.6)
    assert scaled.points == pytest.approx(inputs.points, abs=1e-6)
