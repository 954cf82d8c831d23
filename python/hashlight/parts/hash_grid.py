"""The multiresolution hash encoding of Müller et al. (2022)."""
from typing import NamedTuple

import numpy as np

from .. import _parts
from .arrays import AnyArray, Floats, assign, index_among
from .parameters import Parameterized


class HashGridLevel(NamedTuple):
    """A level of a grid. The point p lies at p * scale + 0.5 among its vertices."""

    offset: int  # Its first entry, counted from the grid's.
    entries: int
    resolution: int  # Vertices along an axis.
    scale: float
    hashed: bool


class HashGridGradients(NamedTuple):
    """The results of `HashGrid.backward`, with None for those that were not asked for."""

    params: AnyArray
    points: AnyArray


class HashGrid(Parameterized):
    """Encodes points of the unit cube as features, which it interpolates from a table a level.

    The keywords are those of a config's `encoding` block. A level has 1, 2, 4 or 8 features. With
    `dense`, every vertex has its own entry. The parameters start as small random values from
    `seed`, and are ordered by level, entry and feature.
    """

    def __init__(self, n_levels: int = 16, n_features_per_level: int = 2,
                 log2_hashmap_size: int = 19, base_resolution: int = 16,
                 per_level_scale: float = 1.5, *, dense: bool = False, seed: int = 1337) -> None:
        self._grid = _parts.Grid(dict(
            n_levels=n_levels, n_features_per_level=n_features_per_level,
            log2_hashmap_size=log2_hashmap_size, base_resolution=base_resolution,
            per_level_scale=per_level_scale, dense=dense))
        super().__init__(self._grid, seed)

    @property
    def n_levels(self) -> int:
        """The number of levels."""
        return int(self.options["n_levels"])

    @property
    def n_features_per_level(self) -> int:
        """The parameters in each entry of a table."""
        return int(self.options["n_features_per_level"])

    @property
    def n_outputs(self) -> int:
        """The features of a point: those of each level in turn."""
        return self.n_levels * self.n_features_per_level

    @property
    def levels(self) -> tuple[HashGridLevel, ...]:
        """The levels, from the coarsest to the finest."""
        return tuple(HashGridLevel(*level) for level in self._grid.levels())

    @property
    def offsets(self) -> tuple[int, ...]:
        """The entry at which each level starts, and then the number of all entries."""
        return (*(level.offset for level in self.levels),
                self.n_params // self.n_features_per_level)

    def level(self, index: int) -> HashGridLevel:
        """One of `levels`."""
        return self.levels[index_among("level", index, self.n_levels)]

    def table(self, level: int) -> Floats:
        """A level's part of `params`, as entries × features. Writing to it changes the grid."""
        place = self.level(level)
        entries = np.reshape(self.params, (-1, self.n_features_per_level))
        return entries[place.offset:place.offset + place.entries]

    def set_table(self, level: int, values: AnyArray) -> None:
        """Copies an array of entries × features into a level's table."""
        assign("the table", self.table(level), values)

    def forward(self, points: AnyArray, *, params: AnyArray = None, out: AnyArray = None,
                stream: object = None) -> AnyArray:
        """The features of n × 3 points, as n × `n_outputs`.

        `params` takes the place of the grid's own, and `out` is an array to write into. If the
        points are on a GPU, so must those be, and the work is queued on `stream`. Without a stream
        the call waits for it.
        """
        return self._grid.forward(**self._arguments(points, params, stream),
                                  out=True if out is None else out)[0]

    def backward(self, points: AnyArray, d_features: AnyArray, *, params: AnyArray = None,
                 d_params: AnyArray = True, d_points: AnyArray = True,
                 stream: object = None) -> HashGridGradients:
        """Carries the gradient of the features back to the parameters and the points.

        Each of `d_params` and `d_points` is True for a new array, False to skip that gradient, or
        an array to overwrite. The other keywords are those of `forward`.
        """
        return HashGridGradients(*self._grid.backward(
            **self._arguments(points, params, stream), d_features=d_features, d_params=d_params,
            d_points=d_points))

    def __repr__(self) -> str:
        levels = self.levels
        return (f"<HashGrid of {len(levels)} levels x {self.n_features_per_level} features, "
                f"resolution {levels[0].resolution} to {levels[-1].resolution}, "
                f"{self.n_params:,} parameters>")
