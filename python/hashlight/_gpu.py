"""Which of several GPUs does the work."""
from . import _core


def gpu_count() -> int:
    """The GPUs that CUDA offers: 0 without a driver, and in a build without CUDA."""
    return _core.gpu_count()


def use_gpu(device: int) -> None:
    """Puts all later work of this process on that GPU, counted from 0, COLMAP's included.

    A process uses one GPU, so this raises `Error` once work has begun on another.
    """
    _core.use_gpu(device=device)
