"""Convex solids, each with an exact ray intersection and a signed distance."""
from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]  # Points, directions and colours are rows: (count, 3).
Indices = NDArray[np.intp]


def array(values: ArrayLike) -> Array:
    return np.asarray(values, np.float64)


def dot(a: Array, b: Array) -> Array:
    return array(np.einsum("...i,...i", a, b))


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def normalize(vectors: Array) -> Array:
    return vectors / length(vectors)[..., None]


@dataclass
class Rays:
    origins: Array
    directions: Array  # Unit length.

    def __len__(self) -> int:
        return len(self.origins)

    def __getitem__(self, indices: Indices) -> "Rays":
        return Rays(self.origins.take(indices, 0), self.directions.take(indices, 0))


class Solid(ABC):
    bounds: "Sphere"

    @abstractmethod
    def entry(self, rays: Rays) -> Array:
        """How far along each ray its line enters the solid; NaN if it never does."""

    @abstractmethod
    def distance(self, points: Array) -> Array:
        """Negative inside. Exact, but for an underestimate beyond edges and corners."""

    def normals(self, points: Array) -> Array:
        nudged = [self.distance(points + nudge) for nudge in 1e-6 * np.eye(3)]
        return normalize(np.stack(nudged, -1) - self.distance(points)[:, None])


class Sphere(Solid):
    def __init__(self, center: ArrayLike, radius: float) -> None:
        self.center, self.radius = array(center), radius
        self.bounds = self

    @staticmethod
    def around(points: Array, margins: ArrayLike = 0) -> "Sphere":
        center = (points.min(0) + points.max(0)) / 2
        return Sphere(center, float(np.max(length(points - center) + array(margins))))

    def span(self, rays: Rays) -> tuple[Array, Array]:
        offsets = self.center - rays.origins
        middle = dot(offsets, rays.directions)
        half_chord = np.sqrt(middle**2 - dot(offsets, offsets) + self.radius**2)
        return middle - half_chord, middle + half_chord

    def entry(self, rays: Rays) -> Array:
        return self.span(rays)[0]

    def distance(self, points: Array) -> Array:
        return length(points - self.center) - self.radius


class Cone(Solid):
    """A cone cut off flat at both ends; a cylinder if it is given one radius."""

    def __init__(self, start: ArrayLike, end: ArrayLike, radius: float,
                 end_radius: float | None = None) -> None:
        end_radius = radius if end_radius is None else end_radius
        self.start, self.radius = array(start), radius
        self.height = float(length(array(end) - self.start))
        self.axis = (array(end) - self.start) / self.height
        self.slope = (end_radius - radius) / self.height
        self.bounds = Sphere(self.start + self.axis * self.height / 2,
                             np.hypot(self.height / 2, max(radius, end_radius)))

    def entry(self, rays: Rays) -> Array:
        offsets = rays.origins - self.start
        level, climb = dot(offsets, self.axis), dot(rays.directions, self.axis)
        radius, growth = self.radius + self.slope * level, self.slope * climb
        # a t² + 2 b t + c = (distance from the axis)² - (the cone's radius at that level)²
        a = 1 - climb**2 - growth**2
        b = dot(offsets, rays.directions) - level * climb - radius * growth
        c = dot(offsets, offsets) - level**2 - radius**2
        side = (-b - np.sqrt(b**2 - a * c)) / a
        hits_side = np.abs(level + side * climb - self.height / 2) <= self.height / 2
        cap = (np.where(climb > 0, 0, self.height) - level) / climb
        hits_cap = (a * cap + 2 * b) * cap + c <= 0
        return np.where(hits_cap, cap, np.where(hits_side, side, np.nan))

    def distance(self, points: Array) -> Array:
        level = dot(points - self.start, self.axis)
        radius = length(points - self.start - level[:, None] * self.axis)
        side = (radius - self.radius - self.slope * level) / np.hypot(1, self.slope)
        return array(np.maximum(side, np.abs(level - self.height / 2) - self.height / 2))


class Hull(Solid):
    """The convex hull of a few corners."""

    def __init__(self, corners: ArrayLike) -> None:
        points = array(corners)
        a, b, c = array(list(combinations(points, 3))).transpose(1, 0, 2)
        normals = normalize(np.cross(b - a, c - a))
        normals *= np.sign(dot(normals, a - points.mean(0)))[:, None]
        levels = dot(normals, a)
        is_face = np.max(points @ normals.T, 0) < levels + 1e-9
        is_face &= length(normals) > 0  # A plane through the middle has no outward side.
        faces = np.unique(np.column_stack([normals, levels])[is_face].round(9), axis=0)
        self.face_normals: Array = faces[:, :3]
        self.face_levels: Array = faces[:, 3:]
        self.bounds = Sphere.around(points)

    def entry(self, rays: Rays) -> Array:
        approach = self.face_normals @ rays.directions.T
        crossings = (self.face_levels - self.face_normals @ rays.origins.T) / approach
        near = np.where(approach < 0, crossings, -np.inf).max(0)
        far = np.where(approach >= 0, crossings, np.inf).min(0)
        return np.where(near < far, near, np.nan)

    def distance(self, points: Array) -> Array:
        return array(np.max(self.face_normals @ points.T - self.face_levels, 0))
