"""`hashlight.torch`, on the CPU and on CUDA, against the parts on the CPU."""
import copy
import pathlib
import subprocess
import sys

import numpy as np
import pytest

import hashlight
from small_scenes import (SMALL_GRID, camera_above, floor_scene, lively, noise, relative_error,
                          samples)

torch = pytest.importorskip("torch")
ht = pytest.importorskip("hashlight.torch")

EXAMPLE = pathlib.Path(__file__).parents[3] / "examples/python/recover_texture.py"
CAMERA = camera_above()


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not (hashlight.gpu_count() and torch.cuda.is_available()):
        pytest.skip("needs a GPU, and a PyTorch for it")
    return request.param


def leaf(values, device):
    return torch.tensor(np.float32(values), device=device, requires_grad=True)


def close(tensor, expected, tolerance):
    return relative_error(tensor.detach().cpu().numpy().reshape(np.shape(expected)),
                          expected) < tolerance


def test_importing_hashlight_leaves_torch_alone():
    check = "import hashlight, sys; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_the_grid_takes_any_batch_shape(device):
    grid = lively(hashlight.HashGrid(**SMALL_GRID))
    module = copy.deepcopy(ht.HashGrid(grid)).to(device)
    points, d_features = samples(60, 0)[0], noise(60, 8)
    given = leaf(points.reshape(6, 10, 3), device)
    features = module(given)
    assert features.shape == (6, 10, 8) and close(features, grid.forward(points), 1e-5)
    features.backward(leaf(d_features.reshape(6, 10, 8), device))
    expected = grid.backward(points, d_features)
    assert close(module.params.grad, expected.params, 1e-5)
    assert close(given.grad, expected.points, 1e-5)
    assert close(module.table(2), grid.table(2), 1e-9)
    assert np.array_equal(module.to_hashlight().params, grid.params)
    assert module(given[:0]).shape == (0, 10, 8)


def test_the_network_has_gradients_for_all_its_inputs(device):
    network = lively(hashlight.NerfNetwork(**SMALL_GRID, n_extra_inputs=2))
    module = ht.NerfNetwork(network).to(device)
    inputs = samples(500, 2)
    leaves = [leaf(values, device) for values in inputs]
    outputs = module(*leaves)
    assert close(outputs, network.forward(*inputs), 3e-3)
    (outputs.sum() + module.density(leaves[0]).sum()).backward()
    expected = network.backward(*inputs, d_outputs=np.tile([1, 1, 1, 2], (500, 1)))
    for tensor, gradient in zip([module.params, *leaves], expected):
        assert close(tensor.grad, gradient, 0.05 if device == "cuda" else 1e-5)


def test_a_network_learns(device):
    module = ht.NerfNetwork(**SMALL_GRID).to(device)
    points = torch.tensor(samples(256, 0)[0], device=device)
    target = torch.sin(6 * points[:, 0]) * points[:, 1]
    optimizer = torch.optim.Adam(module.parameters(), 0.02, eps=1e-15)
    for _ in range(60):
        optimizer.zero_grad()
        loss = (module.density(points) - target).square().mean()
        loss.backward()
        optimizer.step()
    assert loss < 0.02 * target.var()


def test_a_picture_has_gradients_for_everything(device):
    scene = floor_scene(type="rough_plastic", albedo_texture=0, emission=0.2)
    # An edge on the border between two pixels would get the weight of either, by rounding.
    scene.positions = np.multiply(scene.positions, 0.93)
    sky = noise(2, 4, 3, low=0.1)
    tracer = hashlight.PathTracer(scene, backend=device)
    texture, environment, positions, roughness, emission = (
        leaf(values, device) for values in (scene.textures[0], sky, scene.positions, 0.5, 0.2))
    options = dict(samples_per_pixel=16, bounces=1, seed=5)
    picture = ht.render(tracer, CAMERA, textures={0: texture}, environment=environment,
                        materials={0: dict(roughness=roughness, emission=emission)},
                        positions=positions, backward_seed=5, **options)
    assert picture.device.type == device
    ht.render(tracer, CAMERA, textures={0: texture * 0})  # The backward pass must undo this.
    weights = noise(12, 12, 4, low=0.0)
    picture.backward(leaf(weights, device))

    twin = hashlight.PathTracer(scene, environment=sky, backend="cpu")
    looks = twin.backward(CAMERA, weights, **options)
    assert close(picture, twin.forward(CAMERA, **options), 0.01)
    assert close(texture.grad, looks.textures[0][..., :3], 0.01)
    assert close(environment.grad, looks.environment[..., :3], 0.01)
    assert close(roughness.grad, looks.materials[0].roughness, 0.02)
    assert close(emission.grad, looks.materials[0].emission.sum(), 0.01)
    assert close(positions.grad, twin.geometry(CAMERA, weights, **options).positions, 0.02)


def test_fog_has_a_gradient(device):
    tracer = hashlight.PathTracer(floor_scene(), environment=1.0, backend=device)
    absorption = leaf([0.1, 0.2, 0.3], device)
    with pytest.raises(ValueError, match="set_medium"):
        ht.render(tracer, CAMERA, absorption=absorption)
    tracer.set_medium(hashlight.Medium(0, 0, [[-2, -2, 0.1], [2, 2, 2]]))
    ht.render(tracer, CAMERA, absorption=absorption, samples_per_pixel=8).sum().backward()
    red, green, blue = absorption.grad.tolist()
    assert red < green < blue < 0


def test_bad_arguments_raise():
    tracer = hashlight.PathTracer(floor_scene(), backend="cpu")
    with pytest.raises(ValueError, match="bounces=1"):
        ht.render(tracer, CAMERA, positions=leaf(floor_scene().positions, "cpu"))
    with pytest.raises(ValueError, match="only albedo"):
        ht.render(tracer, CAMERA, materials={0: {"ior": leaf(1.5, "cpu")}})
    with pytest.raises(IndexError):
        ht.render(tracer, CAMERA, textures={3: torch.ones(2, 2, 3)})
    network = ht.NerfNetwork(**SMALL_GRID)
    with pytest.raises(ValueError, match="a row for each point"):
        network(torch.rand(2, 4, 3), torch.rand(4, 2, 3))
    with pytest.raises(TypeError, match="tensor"):
        network.density(np.zeros((1, 3)))


def test_the_example_recovers_its_texture(device):
    run = subprocess.run([sys.executable, EXAMPLE, "--device", device], text=True,
                         stdout=subprocess.PIPE)
    print(run.stdout)
    assert run.returncode == 0 and "recovered" in run.stdout
