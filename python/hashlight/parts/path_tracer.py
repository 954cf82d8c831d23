"""A physically based renderer of meshes, with derivatives."""
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from .. import _parts
from .._camera import Camera, members_of
from .._task import Task
from .._types import PathLike
from .arrays import AnyArray, Floats, index_among, reals, rgba, three
from .mesh_scene import (Color, Material, MeshScene, color, load_environment, material_from,
                         material_members, open_mesh, scene_from, scene_members)

_QUIET = Task("waiting", shown=False)


@dataclass(frozen=True, kw_only=True, match_args=False)
class TraceOptions:
    """The keywords that all of a path tracer's operations take.

    `bounces` is from 1, which is direct light, to 16. `strategy` is how paths find lights. Without
    `show_environment`, a camera ray that meets nothing is black and transparent. `aperture` is the
    lens's radius.
    """

    samples_per_pixel: int = 1
    seed: int = 0
    bounces: int = 4
    strategy: Literal["lights", "bsdf", "mis"] = "mis"
    show_environment: bool = True
    aperture: float = 0.0
    focus_distance: float = 1.0


class Medium(NamedTuple):
    """Homogeneous fog, with coefficients per unit length, in a box of 2 × 3: low and high."""

    absorption: Color
    scattering: Color
    bounds: AnyArray


class MaterialGradient(NamedTuple):
    """The gradient of a material's values. It is zero for those that have a texture."""

    albedo: Floats
    emission: Floats
    roughness: float
    metalness: float


class SceneGradient(NamedTuple):
    """The result of `PathTracer.backward`. Images are height × width × 4, with an alpha of 0."""

    materials: list[MaterialGradient]
    textures: list[AnyArray]
    environment: Floats
    absorption: Floats
    scattering: Floats


class GeometryGradient(NamedTuple):
    """The result of `PathTracer.geometry`. Move vertices that share a place by their sum."""

    positions: Floats
    normals: Floats | None


class PathTracer:
    """A scene on a device, from arrays or from a glTF, GLB or OBJ file.

    Its three operations take the keywords of `TraceOptions`, and each is a function of its
    arguments and the scene. The environment is black unless one is given. On CUDA, pictures,
    textures and their gradients may be arrays of float32 RGBA on the GPU. Calls follow the work
    that made those, and have ended when they return. With `progress`, long ones show that.
    """

    def __init__(self, scene: MeshScene | PathLike, *, environment: AnyArray = None,
                 backend: Literal["auto", "cuda", "cpu"] = "auto", progress: bool = True) -> None:
        self.progress = progress
        mesh = scene if isinstance(scene, MeshScene) else open_mesh(scene)
        self._tracer = _parts.Tracer(scene_members(mesh), backend=backend)
        self._facts = self._tracer.describe(_QUIET)  # For those that never change.
        self._medium: Medium | None = None
        if environment is not None:
            self.set_environment(environment)

    @property
    def device(self) -> str:
        """Where it works: "cpu", or a GPU such as "cuda:0"."""
        return "cpu" if self._facts["gpu"] is None else f"cuda:{self._facts['gpu']}"

    @property
    def scene(self) -> MeshScene:
        """A copy of the scene as it is now."""
        return scene_from(self._tracer.scene(_QUIET))

    @property
    def materials(self) -> tuple[Material, ...]:
        """The materials as they are now."""
        return tuple(map(material_from, self._tracer.describe(_QUIET)["materials"]))

    @property
    def medium(self) -> Medium | None:
        """What `set_medium` was last given."""
        return self._medium

    def set_material(self, index: int, material: Material) -> None:
        """Replaces a material. `dataclasses.replace` changes part of one."""
        place = index_among("material", index, len(self._facts["materials"]))
        self._tracer.set_material(_QUIET, place, material_members(material))

    def set_texture(self, index: int, texture: AnyArray) -> None:
        """Replaces a texture with a copy of height × width × 3 or 4 linear values."""
        place = index_among("texture", index, len(self._facts["texture_shapes"]))
        self._tracer.set_texture(_QUIET, place, texture=rgba("texture", texture, 1))

    def set_environment(self, environment: AnyArray) -> None:
        """Takes a latitude-longitude map, as an array on the host or a file, or one colour.

        With +z up, the map's centre shows +x, and +y is a quarter from its left.
        """
        if isinstance(environment, (str, os.PathLike)):
            environment = load_environment(environment)
        image = reals("environment", environment)
        if image.ndim < 2:
            image = np.reshape(three("environment", image), (1, 1, 3))
        self._tracer.set_environment(_QUIET, environment=rgba("environment", image, 1))

    def set_medium(self, medium: Medium | None) -> None:
        """Fills a box with fog, or removes that."""
        if medium is not None and not isinstance(medium, Medium):
            raise TypeError(f"medium must be a hashlight.Medium, not {type(medium).__name__}")
        given = {} if medium is None else dict(
            absorption=color("absorption", medium.absorption),
            scattering=color("scattering", medium.scattering),
            bounds=reals("bounds", medium.bounds))
        self._tracer.set_medium(_QUIET, **given)
        self._medium = medium

    def move_vertices(self, positions: AnyArray = None, normals: AnyArray = None) -> None:
        """Takes n × 3 arrays on the host, and refits the BVH. What is left out stays as it is."""
        given = dict(positions=positions, normals=normals)
        self._tracer.move_vertices(_QUIET, **{
            name: reals(name, values) for name, values in given.items() if values is not None})

    def forward(self, camera: Camera, *, out: AnyArray = None, **options: Any) -> AnyArray:
        """The linear radiance and the coverage of each pixel, as height × width × 4.

        The result is a NumPy array, or else `out`, an array on the GPU to render into.
        """
        return self._trace(self._tracer.forward, camera, options, out=out)

    def backward(self, camera: Camera, pixel_gradient: AnyArray, **options: Any) -> SceneGradient:
        """Carries a loss's gradient for the colours of `forward` back to materials and light.

        If the loss is not linear, use another seed than for its picture. If `pixel_gradient` is on
        the GPU, so are the gradients of the textures.
        """
        members = self._trace(self._tracer.backward, camera, options,
                              pixel_gradient=rgba("pixel_gradient", pixel_gradient, 0))
        members["materials"] = [MaterialGradient(*one) for one in members["materials"]]
        return SceneGradient(**members)

    def geometry(self, camera: Camera, pixel_gradient: AnyArray, *, interior: bool = True,
                 silhouettes: bool = True, shadows: bool = True,
                 **options: Any) -> GeometryGradient:
        """Carries a loss's gradient for colours and alpha back to the vertices.

        The picture is that of one bounce, whatever the options say. It takes a still camera
        without aperture, and no medium. Only the sum of the three terms is the gradient.
        """
        return GeometryGradient(*self._trace(
            self._tracer.geometry, camera, options, interior=interior, silhouettes=silhouettes,
            shadows=shadows, pixel_gradient=rgba("pixel_gradient", pixel_gradient, 0)))

    def _trace(self, operation: Callable[..., Any], camera: Camera, options: dict[str, Any],
               **keywords: object) -> Any:
        with Task("rendering", self.progress) as task:
            return operation(task, members_of(camera), **vars(TraceOptions(**options)), **keywords)

    def __repr__(self) -> str:
        return (f"<PathTracer of {self._facts['faces']:,} faces, {len(self._facts['materials'])} "
                f"materials and {len(self._facts['texture_shapes'])} textures on {self.device}>")
