"""`Lattice` against plain sets and a dense convolution."""
import numpy as np
import pytest

import hashlight
from small_scenes import needs_gpu, noise

BACKENDS = ["cpu", pytest.param("cuda", marks=needs_gpu)]


def random_voxels(seed):
    return np.random.default_rng(seed).integers(0, [2, 7, 7, 7], (60, 4))


@pytest.mark.parametrize("backend", BACKENDS)
def test_voxels_are_sorted_found_and_subdivided(backend):
    voxels = random_voxels(0)
    lattice = hashlight.Lattice(voxels, backend=backend)
    assert np.array_equal(lattice.coordinates, np.unique(voxels, axis=0))
    assert np.array_equal(lattice.coordinates[lattice.find(voxels)], voxels)
    assert lattice.find([[5, 0, 0, 0]]).tolist() == [-1]
    children = lattice.transposed(2, stride=2)
    assert len(children) == 8 * len(lattice) and str(len(children)) in repr(children)
    assert np.array_equal(children.pooled(2, stride=2).coordinates, lattice.coordinates)
    parents = lattice.neighbors(children, 2, stride=2, transposed=True).max(axis=1)
    assert np.array_equal(lattice.coordinates[parents], children.coordinates // [1, 2, 2, 2])


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("seed, size, stride", [(1, (3, 3, 3), 1), (2, (3, 1, 2), 2)])
def test_gathering_and_scattering_is_a_convolution(backend, seed, size, stride):
    lattice = hashlight.Lattice(random_voxels(seed), backend=backend)
    kernel = dict(kernel_size=size, stride=stride, padding=1)
    targets = lattice.pooled(**kernel, input_extent=7)
    counts, gather, scatter = lattice.pair_lists(lattice.neighbors(targets, **kernel))
    values, weights = noise(len(lattice)), noise(*size, seed=1)
    sparse = np.bincount(scatter, values[gather] * np.repeat(weights.ravel(), counts))

    padded = np.zeros((2, 9, 9, 9))
    padded[tuple((lattice.coordinates + [0, 1, 1, 1]).T)] = values
    windows = np.lib.stride_tricks.sliding_window_view(padded, size, axis=(1, 2, 3))
    dense = np.tensordot(windows[:, ::stride, ::stride, ::stride], weights, 3)
    assert np.array_equal(np.argwhere(dense), targets.coordinates)
    assert sparse == pytest.approx(dense[dense != 0], abs=1e-5)


def test_an_empty_lattice_has_empty_maps():
    lattice = hashlight.Lattice(np.empty((0, 4), int))
    neighbors = lattice.neighbors(lattice.pooled(3), 3)
    assert neighbors.shape == (0, 27) and lattice.pair_lists(neighbors).counts.sum() == 0


@pytest.mark.parametrize("error, action", [
    (TypeError, lambda _: hashlight.Lattice([[0, 0.5, 0, 0]])),
    (ValueError, lambda _: hashlight.Lattice([[0, 0, 0]])),
    (ValueError, lambda _: hashlight.Lattice([[0, 2**31, 0, 0]])),
    (ValueError, lambda _: hashlight.Lattice([[0, 0, 0, 0]], backend="tpu")),
    (ValueError, lambda lattice: lattice.pooled(3, stride=0)),
    (ValueError, lambda lattice: lattice.pooled((3, 3))),
    (hashlight.Error, lambda lattice: lattice.transposed(2000)),
    (hashlight.Error, lambda lattice: lattice.transposed(1, stride=2**30)),
    (IndexError, lambda lattice: lattice.pair_lists([[1]])),
    (ValueError, lambda lattice: lattice.pair_lists([0])),
])
def test_bad_arguments_raise(error, action):
    with pytest.raises(error):
        action(hashlight.Lattice([[0, 1, 2, 3]]))
