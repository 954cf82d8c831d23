"""Arrays on the GPU: their results, that they are not copied, and the streams that they are on."""
import gc

import numpy as np
import pytest

import hashlight
from hashlight import GpuArray
from small_scenes import (SMALL_GRID, camera_above, floor_scene, lively, needs_gpu, noise,
                          relative_error, samples)

pytestmark = needs_gpu


@pytest.fixture
def torch():
    module = pytest.importorskip("torch")
    if not module.cuda.is_available():
        pytest.skip("needs a PyTorch for the GPU")
    return module


def test_the_grid_and_the_network_agree_with_the_host():
    network = lively(hashlight.NerfNetwork(**SMALL_GRID, n_extra_inputs=2))
    inputs, d_outputs = samples(999, 2), noise(999, 4)
    there = [GpuArray(values) for values in inputs]
    features = network.grid.forward(there[0], params=GpuArray(network.grid.params))
    assert features.shape == (999, 8) and "999x8" in repr(features)
    assert relative_error(features.numpy(), network.grid.forward(inputs[0])) < 1e-5
    gradients = network.backward(*there, d_outputs=GpuArray(d_outputs),
                                 params=GpuArray(network.params))
    for found, expected in zip(gradients, network.backward(*inputs, d_outputs=d_outputs)):
        assert relative_error(found.numpy(), expected) < 0.05
    nothing = network.density_backward(GpuArray(np.empty((0, 3))), GpuArray([]),
                                       params=GpuArray(network.params))
    assert not nothing.params.numpy().any()


def test_the_path_tracers_images_stay_on_the_gpu():
    camera, texture, weights = camera_above(), noise(4, 4, 4, low=0.0), noise(12, 12, 4)
    gpu, cpu = (hashlight.PathTracer(floor_scene(), environment=1.0, backend=backend)
                for backend in ("cuda", "cpu"))
    gpu.set_texture(0, GpuArray(texture))
    cpu.set_texture(0, texture)
    out = GpuArray(weights)
    assert gpu.forward(camera, out=out) is out
    assert relative_error(out.numpy(), cpu.forward(camera)) < 0.01
    assert relative_error(gpu.backward(camera, GpuArray(weights)).textures[0].numpy(),
                          cpu.backward(camera, weights).textures[0]) < 0.01
    assert np.array_equal(gpu.scene.textures[0], texture)
    with pytest.raises(ValueError, match="works on the CPU"):
        cpu.forward(camera, out=out)
    with pytest.raises(ValueError, match="on the host"):
        gpu.set_environment(out)


def test_nothing_is_copied_on_the_way_in_or_out(torch):
    grid = lively(hashlight.HashGrid(**SMALL_GRID))
    points = torch.rand(1000, 3, device="cuda")
    params, out = torch.tensor(grid.params).cuda(), torch.zeros(1000, 8, device="cuda")
    activities = [torch.profiler.ProfilerActivity.CUDA]
    with torch.profiler.profile(activities=activities) as profile:
        grid.forward(points, params=params, out=out)
        result = grid.forward(points, params=params)
        first, second = torch.from_dlpack(result), torch.from_dlpack(result)
    names = [event.name for event in profile.events()]
    assert sum("encode_kernel" in name for name in names) == 2
    assert not any("memcpy" in name.lower() for name in names)

    assert first.data_ptr() == second.data_ptr()
    first *= 2
    assert np.array_equal(result.numpy(), 2 * out.cpu().numpy())
    del result, first
    gc.collect()
    assert torch.equal(second, 2 * out) and out.any()


def keep_busy(torch):
    """Holds up the current stream for about half a second."""
    torch.cuda._sleep(1_000_000_000)


@pytest.mark.parametrize("kind", [hashlight.HashGrid, hashlight.NerfNetwork])
def test_work_is_queued_on_the_callers_stream(torch, kind):
    part = lively(kind(**SMALL_GRID))
    function = getattr(part, "density", part.forward)
    wanted, params = torch.rand(1000, 3, device="cuda"), torch.tensor(part.params).cuda()
    expected = torch.from_dlpack(function(wanted, params=params))
    points, out = torch.zeros_like(wanted), torch.zeros_like(expected)
    assert not out.any()
    side = torch.cuda.Stream()
    with torch.cuda.stream(side):
        keep_busy(torch)
        points.copy_(wanted)
        function(points, params=params, out=out, stream=side)
    # The call has not waited, and the default stream is not held up by it.
    assert not out.any() and not side.query()
    side.synchronize()
    assert torch.equal(out, expected)

    # Nor does it wait for the default stream.
    keep_busy(torch)
    with torch.cuda.stream(side):
        function(points, params=params, out=out.zero_(), stream=side)
        assert torch.equal(out, expected)
    assert not torch.cuda.default_stream().query()
    torch.cuda.synchronize()


def test_other_streams_wait_for_their_arrays(torch):
    grid = lively(hashlight.HashGrid(**SMALL_GRID))
    wanted, params = torch.rand(1000, 3, device="cuda"), torch.tensor(grid.params).cuda()
    expected = grid.forward(wanted, params=params).numpy()
    for working in (None, torch.cuda.Stream()):
        points = torch.zeros_like(wanted)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            keep_busy(torch)
            result = grid.forward(points.copy_(wanted), params=params, stream=working)
        with torch.cuda.stream(torch.cuda.Stream()):
            assert np.array_equal(torch.from_dlpack(result).cpu().numpy(), expected)


def test_the_path_tracer_follows_the_callers_stream(torch):
    tracer = hashlight.PathTracer(floor_scene(), environment=1.0, backend="cuda")
    texture, out = torch.zeros(4, 4, 4, device="cuda"), torch.zeros(12, 12, 4, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        keep_busy(torch)
        tracer.set_texture(0, texture.fill_(0.25))
        tracer.forward(camera_above(), out=out, strategy="bsdf")
        assert out[6, 6].tolist() == pytest.approx([0.25, 0.25, 0.25, 1], abs=1e-3)


def test_bad_arrays_raise(torch):
    grid = hashlight.HashGrid(**SMALL_GRID)
    points, params = torch.rand(5, 3, device="cuda"), GpuArray(grid.params)
    for error, text, keywords in [
        (TypeError, "float32", dict(points=points.double())),
        (ValueError, "contiguous", dict(points=torch.rand(3, 5, device="cuda").T)),
        (ValueError, "shape", dict(points=points[0])),
        (ValueError, "on the GPU", dict(params=grid.params)),
        (ValueError, "on the GPU", dict(out=np.zeros((5, 8), np.float32))),
        (TypeError, "stream", dict(stream=12345)),
    ]:
        with pytest.raises(error, match=text):
            grid.forward(**dict(points=points, params=params) | keywords)
    assert np.isnan(grid.forward(points + 1e9, params=params).numpy()).all()
    tracer = hashlight.PathTracer(floor_scene(), backend="cuda")
    with pytest.raises(hashlight.Error, match="16 bytes"):
        tracer.set_texture(0, torch.rand(65, device="cuda")[1:].view(4, 4, 4))
