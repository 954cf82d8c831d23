"""A lighthouse on an island in a tiled dish, within ±1.2 of the origin with z up.

The scene's true surface is that of the union of the solids of `diorama()`.
"""
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from numpy.typing import ArrayLike

from . import materials
from .materials import Material, plain
from .solids import Array, Cone, Hull, Solid, Sphere, array, normalize

SEA_LEVEL = -0.58
GROUND_LEVEL = -0.42
UP = array((0, 0, 1))

WOOD = Material(materials.wood)
IRON = Material(plain("39465a"))
WHITE = Material(plain("f6f2e8"))
RED = Material(plain("d92b26"), gloss=0.06)
BLUE = Material(plain("1f62b0"))
BRASS = Material(plain("ffd27a"), gloss=0.7, metal=True)
LAMPLIGHT = Material(plain("ffe28a"), glows=True)


@dataclass(frozen=True)
class Part:
    solid: Solid
    material: Material


def column(foot: Array, low: float, high: float, radius: float,
           top_radius: float | None = None) -> Cone:
    return Cone(foot + low * UP, foot + high * UP, radius, top_radius)


def box(center: ArrayLike, half_size: ArrayLike) -> Hull:
    return Hull(array(center) + array(half_size) * array(list(product((-1, 1), repeat=3))))


def slab(corners: Array, thickness: ArrayLike) -> Hull:
    return Hull(np.vstack([corners, corners + array(thickness)]))


def circle(center: Array, radius: float, count: int) -> Array:
    angles = 2 * np.pi * np.arange(count) / count
    return center + radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(count)])


def railing(feet: Array, height: float, material: Material) -> list[Part]:
    posts = [column(foot, 0, height + 0.02, 0.009) for foot in np.unique(feet, axis=0)]
    rails = [Cone(a + level * UP, b + level * UP, 0.007)
             for a, b in pairwise(feet) for level in (height / 2, height)]
    return [Part(solid, material) for solid in posts + rails]


def dish() -> list[Part]:
    center = np.zeros(3)
    return [
        Part(column(center, -0.88, -0.8, 1.18, 1.15), WOOD),
        Part(column(center, -0.8, -0.6, 1.1), Material(materials.glazed_tiles, gloss=0.04)),
        Part(column(center, -0.6, SEA_LEVEL - 0.005, 1.125), WHITE),
        Part(column(center, -0.6, SEA_LEVEL, 1.07), Material(materials.sea, gloss=0.05)),
    ]


def island() -> list[list[Part]]:
    center = array((-0.08, 0.14, 0))
    random = np.random.RandomState(5)  # Unlike a Generator, it is the same in every numpy.
    rocks = []
    for place in circle(center + (SEA_LEVEL + 0.03) * UP, 0.66, 19):
        corners = normalize(random.normal(size=(22, 3))) * random.uniform(0.12, 0.19)
        rocks.append(Part(Hull(place + corners), Material(materials.rock)))
    meadow = Part(column(center, SEA_LEVEL, GROUND_LEVEL, 0.72, 0.62), Material(materials.grass))
    return [[meadow], *(rocks[start:start + 4] for start in range(0, len(rocks), 4))]


def lighthouse(foot: Array) -> list[list[Part]]:
    floor = foot + 0.1 * UP
    gallery = floor + 0.98 * UP
    tower = [
        Part(column(foot, 0, 0.1, 0.35), Material(materials.paving(floor))),
        Part(column(floor, 0, 0.9, 0.21, 0.135), Material(materials.spiral(floor), gloss=0.03)),
        Part(box(floor + (0, -0.18, 0.085), (0.048, 0.035, 0.085)), BLUE),
    ]
    for x, y, z in (0, -0.15, 0.66), (0.165, 0, 0.45), (0, 0.15, 0.66), (-0.175, 0, 0.3):
        tower.append(Part(box(floor + (x, y, z), (0.024, 0.024, 0.042)), IRON))
    lantern = [
        Part(column(gallery, -0.11, -0.025, 0.135, 0.22), WHITE),
        Part(column(gallery, -0.025, 0, 0.26), IRON),
        Part(column(gallery, 0, 0.07, 0.125), WHITE),
        Part(Sphere(gallery + 0.16 * UP, 0.08), LAMPLIGHT),
        *(Part(column(bar, 0.07, 0.26, 0.008), IRON) for bar in circle(gallery, 0.115, 8)),
        Part(column(gallery, 0.26, 0.39, 0.17, 0.015), RED),
        Part(Sphere(gallery + 0.41 * UP, 0.032), BRASS),
        Part(column(gallery, 0.41, 0.52, 0.007), IRON),
    ]
    posts = circle(gallery, 0.245, 12)
    return [tower, lantern, railing(np.vstack([posts, posts[0]]), 0.11, WHITE)]


def cottage(foot: Array) -> list[Part]:
    gable = array([(-0.18, y, z) for y, z in
                   ((-0.13, 0), (0.13, 0), (0.13, 0.2), (0, 0.32), (-0.13, 0.2))])
    parts = [
        Part(slab(foot + gable, (0.36, 0, 0)), Material(materials.bricks)),
        Part(box(foot + (0.09, 0.05, 0.34), (0.03, 0.03, 0.07)), Material(materials.bricks)),
        Part(box(foot + (-0.07, -0.13, 0.07), (0.04, 0.008, 0.07)), BLUE),
    ]
    for side in -1, 1:
        ridge_and_eave = (0, 0.32), (side * 0.17, 0.165)
        slope = array([(x, y, z) for x in (-0.21, 0.21) for y, z in ridge_and_eave])
        parts.append(Part(slab(foot + slope, 0.025 * UP), Material(materials.shingles)))
    for x, y in (0.08, -0.102), (0.152, 0), (-0.152, 0), (0, 0.102):
        parts.append(Part(box(foot + (x, y, 0.11), (0.034, 0.034, 0.034)), LAMPLIGHT))
    return parts


def pine(foot: Array, height: float) -> list[Part]:
    tiers = [column(foot, low * height, (low + 0.4) * height, radius * height, 0.002)
             for low, radius in ((0.2, 0.3), (0.4, 0.24), (0.6, 0.17))]
    return [Part(column(foot, 0, 0.3 * height, 0.04 * height), WOOD),
            *(Part(tier, Material(materials.needles)) for tier in tiers)]


def jetty(shore: Array) -> list[Part]:
    deck = Part(box(shore + (0, -0.27, 0), (0.09, 0.29, 0.012)), Material(materials.planks))
    feet = shore + array([(-0.08, y, 0) for y in np.linspace(-0.06, -0.54, 5)])
    piles = [Part(column(foot + (x, 0, 0), -0.18, 0.035, 0.016), WOOD)
             for foot in feet[2::2] for x in (0, 0.16)]
    return [deck, *piles, *railing(feet, 0.12, WHITE)]


def sailing_boat(center: Array, heading: float) -> list[Part]:
    cos, sin = np.cos(heading), np.sin(heading)

    def placed(*points: tuple[float, float, float]) -> Array:
        return center + array(points) @ array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])

    deck = array([(0.24, 0), (0.1, 0.07), (-0.04, 0.08), (-0.19, 0.055),
                  (-0.19, -0.055), (-0.04, -0.08), (0.1, -0.07)])
    gunwale = placed(*((x, y, 0.06) for x, y in deck))
    keel = placed(*((0.7 * x, 0.6 * y, -0.01) for x, y in deck))
    mainsail = placed((0.01, 0, 0.12), (-0.2, 0.05, 0.12), (0.01, 0, 0.54))
    jib = placed((0.05, 0.03, 0.11), (0.23, 0, 0.09), (0.04, 0, 0.48))
    cloth = 0.008 * array((-sin, cos, 0))
    return [
        Part(Hull(np.vstack([gunwale, keel])), RED),
        Part(slab(gunwale, 0.012 * UP), Material(materials.planks)),
        Part(column(placed((0.025, 0, 0))[0], 0.06, 0.58, 0.008), WOOD),
        Part(slab(mainsail, cloth), Material(materials.sailcloth)),
        Part(slab(jib, cloth), WHITE),
    ]


def diorama() -> list[list[Part]]:
    """All parts, in compact groups, so that a ray can skip a whole group at once."""
    def on_ground(x: float, y: float) -> Array:
        return array((x, y, GROUND_LEVEL))

    return [
        dish(),
        *island(),
        *lighthouse(on_ground(-0.27, 0.16)),
        cottage(on_ground(0.29, 0.02)),
        pine(on_ground(0.22, 0.46), 0.55),
        pine(on_ground(-0.02, 0.62), 0.4),
        pine(on_ground(-0.36, -0.3), 0.3),
        jetty(on_ground(-0.06, -0.42)),
        sailing_boat(array((0.6, -0.62, SEA_LEVEL)), heading=0.75),
        [Part(Sphere((0.84, 0.3, SEA_LEVEL + 0.13), 0.17), BRASS)],
        [Part(Sphere((-0.62, -0.66, SEA_LEVEL + 0.05), 0.09), RED)],
    ]
