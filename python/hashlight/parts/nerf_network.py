"""The network of a radiance field, on its own."""
from typing import Any, NamedTuple

from .. import _parts
from .arrays import AnyArray, Floats
from .hash_grid import HashGrid
from .parameters import Parameterized


class NetworkGradients(NamedTuple):
    """The results of a backward pass, with None for those that it lacks or was not asked for."""

    params: AnyArray
    points: AnyArray
    directions: AnyArray = None
    extra: AnyArray = None


class NerfNetwork(Parameterized):
    """A hash grid, a density MLP and a colour MLP, as a `Testbed` trains them.

    The first keywords are those of `HashGrid`, with 2 or 4 features a level and up to 64 in all.
    An MLP has 1 to 3 hidden layers of 32, 64 or 128 neurons. Up to 16 extra inputs, such as an
    appearance code, follow the direction into the colour MLP. The parameters are the matrices and
    then the grid's. On a GPU the MLPs compute in half precision.
    """

    def __init__(self, n_levels: int = 16, n_features_per_level: int = 2,
                 log2_hashmap_size: int = 19, base_resolution: int = 16,
                 per_level_scale: float = 1.5, *, dense: bool = False, density_neurons: int = 64,
                 density_hidden_layers: int = 1, color_neurons: int = 64,
                 color_hidden_layers: int = 2, n_extra_inputs: int = 0, seed: int = 1337) -> None:
        self._grid_options: dict[str, Any] = dict(
            n_levels=n_levels, n_features_per_level=n_features_per_level,
            log2_hashmap_size=log2_hashmap_size, base_resolution=base_resolution,
            per_level_scale=per_level_scale, dense=dense)
        self._network = _parts.Network(dict(
            self._grid_options, density_neurons=density_neurons,
            density_hidden_layers=density_hidden_layers, color_neurons=color_neurons,
            color_hidden_layers=color_hidden_layers, n_extra_inputs=n_extra_inputs))
        super().__init__(self._network, seed)

    @property
    def n_extra_inputs(self) -> int:
        """The values that each sample has beside its point and its direction."""
        return int(self.options["n_extra_inputs"])

    @property
    def grid(self) -> HashGrid:
        """The network's grid. Its parameters are a view of the network's."""
        grid = HashGrid(**self._grid_options)
        grid._params = self.params[-grid.n_params:]
        return grid

    @property
    def matrices(self) -> list[Floats]:
        """Views of the density MLP's matrices and then the colour MLP's, as outputs × inputs."""
        return [self.params[offset:offset + outputs * inputs].reshape(outputs, inputs)
                for outputs, inputs, offset in self._network.matrices()]

    def forward(self, points: AnyArray, directions: AnyArray, extra: AnyArray = None, *,
                params: AnyArray = None, out: AnyArray = None, stream: object = None) -> AnyArray:
        """Red, green and blue before their sigmoid, and the log density, as n × 4.

        The n × 3 points are in the unit cube, the n × 3 directions have unit length, and `extra`
        is n × `n_extra_inputs`. The keywords are those of `HashGrid.forward`.
        """
        return self._network.forward(
            **self._arguments(points, params, stream), directions=directions,
            extra=self._checked(extra), out=True if out is None else out)[0]

    def backward(self, points: AnyArray, directions: AnyArray, extra: AnyArray = None, *,
                 d_outputs: AnyArray, params: AnyArray = None, d_params: AnyArray = True,
                 d_points: AnyArray = True, d_directions: AnyArray = True, d_extra: AnyArray = True,
                 stream: object = None) -> NetworkGradients:
        """Carries the n × 4 gradient `d_outputs` back to the parameters and the inputs.

        The other keywords are as for `HashGrid.backward`.
        """
        return NetworkGradients(*self._network.backward(
            **self._arguments(points, params, stream), directions=directions,
            extra=self._checked(extra), d_outputs=d_outputs, d_params=d_params, d_points=d_points,
            d_directions=d_directions, d_extra=False if extra is None else d_extra))

    def density(self, points: AnyArray, *, params: AnyArray = None, out: AnyArray = None,
                stream: object = None) -> AnyArray:
        """The log densities of n × 3 points, without running the colour MLP."""
        return self._network.density(**self._arguments(points, params, stream),
                                     out=True if out is None else out)[0]

    def density_backward(self, points: AnyArray, d_log_densities: AnyArray, *,
                         params: AnyArray = None, d_params: AnyArray = True,
                         d_points: AnyArray = True, stream: object = None) -> NetworkGradients:
        """Carries the gradient of `density` back to the parameters and the points."""
        return NetworkGradients(*self._network.density_backward(
            **self._arguments(points, params, stream), d_log_densities=d_log_densities,
            d_params=d_params, d_points=d_points))

    def _checked(self, extra: AnyArray) -> AnyArray:
        if (extra is None) != (self.n_extra_inputs == 0):
            raise ValueError(f"the network takes {self.n_extra_inputs} extra inputs; "
                             + ("give them as extra" if extra is None else "leave extra out"))
        return extra

    def __repr__(self) -> str:
        return ("<NerfNetwork of {n_levels} levels x {n_features_per_level} features, density MLP "
                "{density_hidden_layers} x {density_neurons}, colour MLP {color_hidden_layers} x "
                "{color_neurons}, {n_extra_inputs} extra inputs, {n_params:,} parameters>"
                ).format(**self.options, n_params=self.n_params)
