"""The way from a testbed to its network and back."""
from typing import Any, NamedTuple

from .. import _parts
from .._testbed import Testbed
from .._types import PathLike
from .arrays import AnyArray, Floats, reals


class NetworkInputs(NamedTuple):
    """The arguments of `NerfNetwork.forward`."""

    points: Floats
    directions: Floats | None
    extra: Floats | None


def network_inputs(testbed: Testbed, points: AnyArray,
                   directions: AnyArray = None) -> NetworkInputs:
    """What a model's network gets for n × 3 points of its scene, and for directions at them.

    Both are in the frame of the model's exports.
    """
    with _checked(testbed)._task() as task:
        in_cube, turned, extra = _parts.inputs_at(
            testbed._model, task, points=reals("points", points),
            directions=None if directions is None else reals("directions", directions))
    if directions is None:
        return NetworkInputs(in_cube, None, None)
    return NetworkInputs(in_cube, turned, extra if extra.shape[1] > 0 else None)


def read_network(model: Testbed | PathLike) -> tuple[dict[str, Any], Floats]:
    """The options and the parameters of a testbed's network, or of a snapshot's."""
    testbed = model if isinstance(model, Testbed) else Testbed(snapshot=model, backend="cpu")
    with testbed._task() as task:
        return _parts.read_network(testbed._model, task)


def write_params(testbed: Testbed, options: dict[str, Any], params: Floats) -> None:
    """Replaces the last parameters of a network that has these options."""
    own_options, all_params = read_network(_checked(testbed))
    for name, value in options.items():
        if own_options[name] != value:
            raise ValueError(f"{name} is {value}, but the model's is {own_options[name]}")
    all_params[-len(params):] = params
    with testbed._task() as task:
        _parts.write_params(testbed._model, task, all_params)


def _checked(testbed: Testbed) -> Testbed:
    if not isinstance(testbed, Testbed):
        raise TypeError(f"testbed must be a hashlight.Testbed, not {type(testbed).__name__}")
    return testbed
