"""What a hash grid and a network have in common."""
import inspect
import operator
import threading
from typing import Any, TypeVar

import numpy as np

from .. import _parts
from .._testbed import Testbed
from .._types import PathLike
from .arrays import AnyArray, Floats, assign
from .models import read_network, write_params

_Self = TypeVar("_Self", bound="Parameterized")
_drawing = threading.Lock()


class Parameterized:
    """A function of the library, and its parameters on the host."""

    def __init__(self, native: "_parts.Grid | _parts.Network", seed: int) -> None:
        if not 0 <= operator.index(seed) < 2**32:
            raise ValueError(f"seed must be from 0 to {2**32 - 1}, not {seed}")
        self._function = native
        self._seed = operator.index(seed)
        self._params: Floats | None = None

    @classmethod
    def from_model(cls: type[_Self], model: Testbed | PathLike) -> _Self:
        """A copy of what a testbed renders with, or of what a snapshot holds."""
        options, params = read_network(model)
        keywords = inspect.signature(cls).parameters
        part = cls(**{name: value for name, value in options.items() if name in keywords})
        part._params = params[-part.n_params:]  # A network's grid comes last.
        return part

    def put_into(self, testbed: Testbed) -> None:
        """Copies the parameters into a testbed's model, which must have the same options.

        It renders, trains on and saves them from then on. Its occupancy grid stays as it is until
        training refreshes that.
        """
        write_params(testbed, self.options, self.params)

    @property
    def options(self) -> dict[str, Any]:
        """The constructor's keywords, but for the seed."""
        return self._function.options()

    @property
    def n_params(self) -> int:
        """The exact number of parameters. Asking allocates nothing."""
        return self._function.n_params()

    @property
    def params(self) -> Floats:
        """All parameters in one array of float32, which may be changed in place or assigned."""
        with _drawing:
            if self._params is None:
                self._params = self._function.initial_params(self._seed)
            return self._params

    @params.setter
    def params(self, values: AnyArray) -> None:
        assign("params", self.params, values)

    def _arguments(self, points: AnyArray, params: AnyArray, stream: object) -> dict[str, Any]:
        if params is None and _parts.is_on_gpu(points):
            raise ValueError("points on a GPU need params= there too, such as "
                             "hashlight.GpuArray(part.params) or a tensor")
        return dict(points=points, params=self.params if params is None else params, stream=stream)

    def __getstate__(self) -> tuple[dict[str, Any], Floats | None]:
        return self.options | {"seed": self._seed}, self._params

    def __setstate__(self, state: tuple[dict[str, Any], Floats | None]) -> None:
        keywords, params = state
        type(self).__init__(self, **keywords)
        self._params = None if params is None else np.require(params, requirements="W")
