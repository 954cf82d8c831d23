"""A ray tracer with a soft sun, sky light and one mirror bounce.

A picture is the mean of a few passes. All pixels of a pass share one offset within the pixel, one
point of the sun and one sky direction, so there is no noise, and shadows agree between views.
"""
import numpy as np
from numpy.typing import NDArray

from .diorama import Part
from .materials import blend, color
from .solids import Array, Indices, Rays, Sphere, array, dot, normalize

SUN_DIRECTION = normalize(array((-0.6, -0.6, 0.75)))
SUN_RADIUS = 0.07  # Radians.
SUN_COLOR = 0.9 * color("fff2dc")
PASSES, LATTICE_STRIDE = 13, 5  # A Fibonacci lattice spreads the passes evenly over a pixel.


def sky(directions: Array) -> Array:
    return 0.6 * blend("fff0e0", "b8d4ff", 1.5 * directions[:, 2])


def point_on_sphere(index: int) -> Array:
    z = 1 - (2 * index + 1) / PASSES
    angle = index * np.pi * (3 - np.sqrt(5))
    return array((np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z))


def encode_srgb(linear: Array) -> Array:
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def reaching(bounds: Sphere, rays: Rays) -> Indices:
    return np.flatnonzero(bounds.span(rays)[1] > 0)


class Tracer:
    def __init__(self, groups: list[list[Part]]) -> None:
        self.parts = [part for group in groups for part in group]
        self.groups: list[tuple[Sphere, list[int]]] = []
        for group in groups:
            spheres = [part.solid.bounds for part in group]
            bounds = Sphere.around(array([s.center for s in spheres]), [s.radius for s in spheres])
            self.groups.append((bounds, [self.parts.index(part) for part in group]))

    def render(self, camera_to_world: Array, field_of_view: float, size: int) -> NDArray[np.uint8]:
        """A square sRGB picture with straight alpha."""
        focal_length = size / 2 / np.tan(field_of_view / 2)
        rows, columns = np.divmod(np.arange(size * size), size)
        origins = np.tile(camera_to_world[:3, 3], (size * size, 1))
        total, coverage = np.zeros((size * size, 3)), np.zeros((size * size, 1))
        for index in range(PASSES):
            x = columns + (index + 0.5) / PASSES - size / 2
            y = rows + (index * LATTICE_STRIDE % PASSES + 0.5) / PASSES - size / 2
            local = normalize(np.column_stack([x, -y, np.full_like(x, -focal_length)]))
            rays = Rays(origins, local @ camera_to_world[:3, :3].T)
            hits, colors = self.shade(rays, point_on_sphere(index), bounces=1)
            total[hits] += np.minimum(colors, 1)
            coverage[hits] += 1
        pixels = np.hstack([encode_srgb(total / np.maximum(coverage, 1)), coverage / PASSES])
        return np.array(np.round(255 * pixels), np.uint8).reshape(size, size, 4)

    def cast(self, rays: Rays) -> tuple[Array, Indices]:
        """Each ray's distance to the first part that it meets, and that part's number or -1."""
        distances, owners = np.full(len(rays), np.inf), np.full(len(rays), -1)
        for bounds, numbers in self.groups:
            near_group = reaching(bounds, rays)
            group_rays = rays[near_group]
            for number in numbers:
                solid = self.parts[number].solid
                near_part = reaching(solid.bounds, group_rays)
                entries, tested = solid.entry(group_rays[near_part]), near_group[near_part]
                nearer = (entries > 0) & (entries < distances[tested])
                distances[tested[nearer]], owners[tested[nearer]] = entries[nearer], number
        return distances, owners

    def light(self, points: Array, normals: Array, jitter: Array) -> Array:
        """The light that falls on the points, from one direction each of the sun and the sky."""
        to_sun = np.tile(normalize(SUN_DIRECTION + SUN_RADIUS * jitter), (len(points), 1))
        sunlit = np.maximum(dot(normals, to_sun), 0) * (self.cast(Rays(points, to_sun))[1] < 0)
        to_sky = normalize(normals + jitter)  # Distributed as the cosine to the normal.
        # Where the sky is hidden, a constant share stands in for the light of nearby surfaces.
        skylit = np.where(self.cast(Rays(points, to_sky))[1] < 0, 1, 0.3)
        return array(sunlit[:, None] * SUN_COLOR + skylit[:, None] * sky(to_sky))

    def mirrored(self, rays: Rays, jitter: Array, bounces: int) -> Array:
        glare = np.exp(110 * (dot(rays.directions, SUN_DIRECTION) - 1))
        colors = array(1.2 * sky(rays.directions) + 14 * glare[:, None] * SUN_COLOR)
        if bounces > 0:
            hits, seen = self.shade(rays, jitter, bounces - 1)
            colors[hits] = seen
        return colors

    def shade(self, rays: Rays, jitter: Array, bounces: int) -> tuple[Indices, Array]:
        """The rays that meet a part, and the linear colours that they see."""
        distances, owners = self.cast(rays)
        hits = np.flatnonzero(owners >= 0)
        rays, owners = rays[hits], owners[hits]
        points = rays.origins + distances[hits, None] * rays.directions
        normals, albedo = np.empty_like(points), np.empty_like(points)
        for number in np.unique(owners):
            part, own = self.parts[number], np.flatnonzero(owners == number)
            normals[own] = part.solid.normals(points[own])
            albedo[own] = part.material.texture(points[own])
        points += 1e-5 * normals  # So that rays from here miss their own surface.

        traits = [(p.material.gloss, p.material.metal, p.material.glows) for p in self.parts]
        gloss, metal, glows = array(traits)[owners].T[..., None]
        colors = albedo * np.where(glows, 1, self.light(points, normals, jitter))

        shiny = np.flatnonzero(gloss)
        cosine = -dot(rays.directions, normals)[shiny, None]
        bounced = Rays(points[shiny], rays.directions[shiny] + 2 * cosine * normals[shiny])
        tint = np.where(metal[shiny], albedo[shiny], 1)
        fresnel = gloss[shiny] + (1 - gloss[shiny]) * (1 - cosine) ** 5
        colors[shiny] += fresnel * (tint * self.mirrored(bounced, jitter, bounces) - colors[shiny])
        return hits, colors
