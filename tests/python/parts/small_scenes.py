"""What the tests of the parts share."""
import numpy as np
import pytest

import hashlight

SMALL_GRID = dict(n_levels=4, n_features_per_level=2, log2_hashmap_size=10, base_resolution=4,
                  per_level_scale=1.7)

needs_gpu = pytest.mark.skipif(hashlight.gpu_count() == 0, reason="needs a GPU")


def noise(*shape, seed=0, low=-1.0):
    return np.random.default_rng(seed).uniform(low, 1, shape).astype(np.float32)


def lively(part):
    """Gives the grid as much say as it has after training."""
    grid = getattr(part, "grid", part)
    grid.params = noise(grid.n_params, seed=9)
    return part


def samples(count, n_extra):
    directions = noise(count, 3, seed=2)
    return (noise(count, 3, seed=1, low=0.1) - 0.05,
            directions / np.linalg.norm(directions, axis=1, keepdims=True),
            noise(count, n_extra, seed=3))


def relative_error(actual, expected):
    return np.linalg.norm(np.asarray(actual) - expected) / np.linalg.norm(expected)


def camera_above(side=12):
    pose = np.eye(4)
    pose[2, 3] = 3
    return hashlight.Camera(width=side, height=side, fx=side, pose=pose)


def floor_scene(**material):
    """A textured square in the middle of what `camera_above` sees."""
    return hashlight.MeshScene(
        [[-1, 1, 0], [1, 1, 0], [-1, -1, 0], [1, -1, 0]], [[0, 2, 1], [1, 2, 3]],
        uvs=[[0, 0], [1, 0], [0, 1], [1, 1]], textures=[noise(4, 4, 3, low=0.2)],
        materials=[hashlight.Material(**(material or dict(albedo_texture=0)))])
