"""A sparse voxel lattice, and the bookkeeping of a sparse convolution on it."""
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from .. import _parts
from .arrays import AnyArray, Integers, integers, three

# One number for all axes, or one for each.
Sides: TypeAlias = int | Sequence[int]


class PairLists(NamedTuple):
    """A neighbour map without its gaps. The pairs are ordered by offset, then by target."""

    counts: Integers  # The pairs of each offset.
    gather: Integers  # Each pair's input row.
    scatter: Integers  # Its target row.


def _kernel(**keywords: Sides) -> dict[str, Any]:
    return {name: three(name, integers(name, sides, least=0 if name == "padding" else 1))
            for name, sides in keywords.items()}


class Lattice:
    """A set of voxels, from n × 4 integer rows of (batch, x, y, z).

    They are kept in ascending order and each once, and a voxel's *row* is its place in that order.
    Along each axis, a kernel links the coordinate y to y * stride + o * dilation - padding, for
    each offset o below its size. Offsets are numbered with z changing fastest. The backends give
    equal results, and both take and give arrays on the host.
    """

    def __init__(self, coordinates: AnyArray, *,
                 backend: Literal["auto", "cuda", "cpu"] = "cpu") -> None:
        self._lattice = _parts.Voxels(
            dict(coordinates=integers("coordinates", coordinates), backend=backend))
        self._backend = backend

    def _of(self, native: _parts.Voxels) -> "Lattice":
        lattice = object.__new__(type(self))
        lattice._lattice, lattice._backend = native, self._backend
        return lattice

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), backend=self._backend), (self.coordinates,)

    def __len__(self) -> int:
        return self._lattice.size()

    @property
    def coordinates(self) -> Integers:
        """A copy of the voxels, as n × 4."""
        return self._lattice.coordinates()

    def find(self, coordinates: AnyArray) -> Integers:
        """The row of each of m × 4 voxels, or -1."""
        return self.neighbors(coordinates, 1)[:, 0]

    def pooled(self, kernel_size: Sides, stride: Sides = 1, padding: Sides = 0, dilation: Sides = 1,
               *, input_extent: Sides | None = None) -> "Lattice":
        """The support of a convolution: the non-negative voxels that it links to one of these.

        Given the size of the input's grid, it leaves out those past a dense convolution's output.
        """
        extent = {} if input_extent is None else _kernel(input_extent=input_extent)
        return self._of(self._lattice.pooled(**extent, **_kernel(
            kernel_size=kernel_size, stride=stride, padding=padding, dilation=dilation)))

    def transposed(self, kernel_size: Sides, stride: Sides = 1, padding: Sides = 0,
                   dilation: Sides = 1) -> "Lattice":
        """The support of a transposed convolution. (3, 1, 1) dilates, and (2, 2) subdivides."""
        return self._of(self._lattice.transposed(**_kernel(
            kernel_size=kernel_size, stride=stride, padding=padding, dilation=dilation)))

    def neighbors(self, targets: "Lattice | AnyArray", kernel_size: Sides, stride: Sides = 1,
                  padding: Sides = 0, dilation: Sides = 1, *, transposed: bool = False) -> Integers:
        """The neighbour map: for each target and each offset, the row that it meets here, or -1.

        The targets are a lattice or m × 4 voxels. The kernel links a target to its inputs, or with
        `transposed` an input to its targets.
        """
        voxels = targets.coordinates if isinstance(targets, Lattice) else targets
        return self._lattice.neighbors(
            targets=integers("targets", voxels), transposed=transposed,
            **_kernel(kernel_size=kernel_size, stride=stride, padding=padding, dilation=dilation))

    def pair_lists(self, neighbors: AnyArray) -> PairLists:
        """The gather and scatter maps of a result of `neighbors`."""
        rows = integers("neighbors", neighbors, least=-1)
        if rows.size > 0 and rows.max() >= len(self):
            raise IndexError(f"neighbors names row {rows.max()}; the lattice has {len(self)}")
        counts, pairs = self._lattice.pair_lists(neighbors=rows)
        return PairLists(counts, pairs[:, 0].copy(), pairs[:, 1].copy())

    def __repr__(self) -> str:
        return f"<Lattice of {len(self):,} voxels>"
