"""What surfaces look like. Textures are solid: a function from points to linear colours."""
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .solids import Array, array, dot

Texture = Callable[[Array], Array]


@dataclass(frozen=True)
class Material:
    texture: Texture
    gloss: float = 0  # The share of light that is mirrored when seen head on.
    metal: bool = False  # Tints what it mirrors.
    glows: bool = False


def color(code: str) -> Array:
    """The linear value of a colour written as RRGGBB."""
    return (array(list(bytes.fromhex(code))) / 255) ** 2.2


def plain(code: str) -> Texture:
    return lambda points: np.tile(color(code), (len(points), 1))


def blend(first: str, second: str, share_of_second: Array) -> Array:
    return color(first) + (color(second) - color(first)) * np.clip(share_of_second, 0, 1)[:, None]


def ripples(points: Array, frequency: float) -> Array:
    """Smooth irregular waves within ±1."""
    waves = array([(1.0, 0.3, 0.5), (-0.5, 1.1, 0.3), (0.4, -0.8, 1.3), (-1.4, -0.9, 0.7)])
    warped = frequency * points + 0.8 * np.sin(0.7 * frequency * points[:, [1, 2, 0]])
    return array(sum(np.sin(dot(warped, wave)) for wave in waves)) / len(waves)


def turns(points: Array, center: Array) -> Array:
    """The angle around a vertical axis, in whole turns."""
    return array(np.arctan2(points[:, 1] - center[1], points[:, 0] - center[0]) / (2 * np.pi))


def masonry(along: Array, up: Array, dark: str, light: str, mortar: str) -> Array:
    """Staggered courses of blocks, each one unit long and high and of its own shade."""
    course = np.floor(up)
    along = along + course / 2
    shade = (43.7 * np.sin(12.9 * np.floor(along) + 78.2 * course)) % 1
    is_joint = (along % 1 < 0.08) | (up % 1 < 0.16)
    return np.where(is_joint[:, None], color(mortar), blend(dark, light, shade))


def wood(points: Array) -> Array:
    return blend("6e4125", "a06a3c", 0.5 + 0.5 * np.sin(60 * points[:, 1] + 7 * ripples(points, 4)))


def glazed_tiles(points: Array) -> Array:
    """A band of diamonds around the z axis."""
    along, up = 36 * turns(points, np.zeros(3)) % 1, 5 * points[:, 2] % 1
    ring = np.abs(along - 0.5) + np.abs(up - 0.5)
    rings = array([color(code) for code in ("f2b134", "f4efe2", "1d4f91", "f4efe2", "2a9d9a")])
    return array(rings[np.digitize(ring, [0.14, 0.26, 0.48, 0.66])])


def sea(points: Array) -> Array:
    depth = 2.2 * (np.hypot(points[:, 0], points[:, 1]) - 0.62)
    crests = np.clip(1 - 11 * np.abs(ripples(points, 13)), 0, 1)
    return blend("35c4c0", "0f62a8", depth) + 0.16 * crests[:, None] * color("c8f4ff")


def grass(points: Array) -> Array:
    return blend("4c8a34", "8cbc4a", 0.5 + ripples(points, 16))


def needles(points: Array) -> Array:
    return blend("1c5a38", "3f8a48", 0.5 + ripples(points, 50))


def rock(points: Array) -> Array:
    return blend("77747a", "aaa29a", 0.5 + 0.5 * np.sin(55 * points[:, 2] + 4 * ripples(points, 8)))


def bricks(points: Array) -> Array:
    x, y, z = points.T
    return masonry(11 * (x + y), 24 * z, "e0c79a", "f7ead0", "a8947a")


def shingles(points: Array) -> Array:
    return masonry(16 * points[:, 0], 27 * points[:, 2], "b8452a", "e87a44", "6e2a1c")


def planks(points: Array) -> Array:
    return masonry(0.1 * points[:, 0] + 0.25, 18 * points[:, 1], "a87848", "d0a46c", "4a3020")


def sailcloth(points: Array) -> Array:
    return blend("fbf7ec", "f08a24", array(11 * points[:, 2] % 1 < 0.35))


def paving(center: Array) -> Texture:
    """A round chequered floor on a stone wall."""
    def texture(points: Array) -> Array:
        x, y, z = (points - center).T
        chequers = (np.floor(20 * turns(points, center)) + np.floor(np.hypot(x, y) / 0.07)) % 2
        wall = masonry(22 * turns(points, center), 20 * z, "8f8a84", "c4bcb0", "5a5652")
        return np.where((z > -1e-6)[:, None], blend("f0e8d8", "47566e", chequers), wall)
    return texture


def spiral(center: Array) -> Texture:
    def texture(points: Array) -> Array:
        phase = (2 * turns(points, center) + 2.6 * points[:, 2]) % 1
        return blend("f8f4ea", "d92b26", array(phase < 0.5))
    return texture
