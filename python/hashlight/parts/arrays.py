"""Checks and conversions of the arrays that the parts are given."""
import operator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._parts import is_on_gpu

Floats: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.int32]
# A NumPy array on the host, or any library's array on the GPU. No one type describes those.
AnyArray: TypeAlias = Any


def on_host(name: str, values: object, kinds: str, wanted: str) -> NDArray[Any]:
    """`values` as an array, whose dtype must be of one of NumPy's `kinds`."""
    if is_on_gpu(values):
        raise ValueError(f"{name} must be on the host, not on a GPU; copy it")
    array = np.asarray(values)
    if array.dtype.kind not in kinds and array.size > 0:
        raise TypeError(f"{name} must be an array of {wanted}, not of {array.dtype}")
    return array


def reals(name: str, values: object) -> NDArray[Any]:
    return on_host(name, values, "fiu", "real numbers")


def integers(name: str, values: object, least: int = -2**31) -> Integers:
    array = on_host(name, values, "iu", "integers")
    if array.size > 0 and not least <= int(array.min()) <= int(array.max()) < 2**31:
        raise ValueError(f"{name} must be from {least} to {2**31 - 1}")
    return array.astype(np.int32, copy=False)


def three(name: str, array: NDArray[Any]) -> NDArray[Any]:
    """One number stands for three."""
    if array.shape not in ((), (3,)):
        raise ValueError(f"{name} must be one number or three, not of the shape {array.shape}")
    return np.broadcast_to(array, 3)


def rgba(name: str, image: object, alpha: float) -> AnyArray:
    """An image on the host gets this `alpha` if it has none."""
    if is_on_gpu(image):
        return image
    array = reals(name, image)
    if array.dtype.kind == "u":
        raise TypeError(f"{name} must hold linear values as floats, not as {array.dtype}")
    if array.ndim != 3 or array.shape[2] not in (3, 4):
        raise ValueError(f"{name} must have the shape (height, width, 3 or 4), not {array.shape}")
    if array.shape[2] == 4:
        return array
    return np.dstack([array, np.full(array.shape[:2], alpha, np.float32)])


def assign(name: str, target: Floats, values: object) -> None:
    """Copies `values`, which are not broadcast, into `target`."""
    array = reals(name, values)
    if array.shape != target.shape:
        raise ValueError(f"{name} must have the shape {target.shape}, not {array.shape}")
    target[...] = array


def index_among(name: str, index: int, count: int) -> int:
    """Negative indices count from the end."""
    if not -count <= operator.index(index) < count:
        raise IndexError(f"there is no {name} {index}; there are {count}")
    return operator.index(index) % count
