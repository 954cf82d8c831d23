"""Triangles with physically based materials: what the path tracer renders."""
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any, Literal, TypeAlias

import numpy as np

from .. import _parts
from .._errors import warn
from .._types import PathLike
from .arrays import AnyArray, Floats, integers, reals, rgba, three

# One linear value for all channels, or red, green and blue.
Color: TypeAlias = float | Sequence[float] | Floats
Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]


@dataclass(frozen=True)
class TextureUse:
    """How a material reads one of a scene's textures. Unless `nearest`, it is bilinear."""

    index: int
    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    nearest: bool = False


@dataclass(frozen=True, repr=False, match_args=False)
class Material:
    """A surface's BSDF and emission, with the meanings that glTF gives these names.

    A texture is a `TextureUse` or an index, and multiplies the value beside it. Only the type
    "metallic_roughness" heeds `metalness`, `specular`, `transmission` and `thin_walled`.
    """

    type: Literal["lambert", "conductor", "smooth_dielectric", "rough_dielectric", "rough_plastic",
                  "metallic_roughness", "unlit"] = "lambert"
    _: KW_ONLY
    albedo: Color = (1.0, 1.0, 1.0)
    albedo_texture: TextureUse | int | None = None
    emission: Color = (0.0, 0.0, 0.0)
    emission_texture: TextureUse | int | None = None
    roughness: float = 0.5
    metalness: float = 0.0
    roughness_metalness_texture: TextureUse | int | None = None  # In green and blue.
    normal_texture: TextureUse | int | None = None
    normal_scale: float = 1.0
    ior: float = 1.5
    specular: float = 1.0
    transmission: float = 0.0
    thin_walled: bool = True
    alpha_mode: Literal["opaque", "mask", "blend"] = "opaque"
    alpha: float = 1.0
    alpha_cutoff: float = 0.5

    def __repr__(self) -> str:
        changed = [f", {one.name}={getattr(self, one.name)!r}" for one in fields(self)[1:]
                   if not np.array_equal(getattr(self, one.name), np.asarray(one.default))]
        return f"Material({self.type!r}{''.join(changed)})"


@dataclass(eq=False, repr=False, match_args=False)
class MeshScene:
    """A triangle mesh, its materials and its textures, as arrays on the host.

    `positions` is n × 3, and `faces` m × 3 indices into it. `normals`, `uvs` and linear `colors`
    have a row for each position; (0, 0) is a texture's top left. `face_materials` has an index
    into `materials` for each face, and is 0 by default. A texture is height × width × 3 or 4, in
    linear light. `origin` is where the positions' zero lies for cameras, and `up` the direction
    that an environment's top row shows.
    """

    positions: AnyArray
    faces: AnyArray
    _: KW_ONLY
    normals: AnyArray = None
    uvs: AnyArray = None
    colors: AnyArray = None
    face_materials: AnyArray = None
    materials: list[Material] = field(default_factory=lambda: [Material()])
    textures: list[AnyArray] = field(default_factory=list)
    origin: Sequence[float] = (0.0, 0.0, 0.0)
    up: Sequence[float] = (0.0, 0.0, 1.0)

    def __repr__(self) -> str:
        return (f"<MeshScene of {len(self.positions):,} vertices, {len(self.faces):,} faces, "
                f"{len(self.materials)} materials and {len(self.textures)} textures>")


def open_mesh(path: PathLike) -> MeshScene:
    """Reads a glTF, GLB or OBJ file with its materials and textures, and warns of what it skips."""
    members, skipped = _parts.read_mesh(path=path)
    for text in skipped:
        warn(text)
    return scene_from(members)


def load_environment(path: PathLike) -> Floats:
    """Reads a Radiance (.hdr) or OpenEXR map, as height × width × RGBA."""
    return _parts.read_environment(path=path)


def color(name: str, value: Color) -> AnyArray:
    return three(name, reals(name, value))


def material_members(material: Material) -> dict[str, Any]:
    if not isinstance(material, Material):
        raise TypeError(f"a material must be a hashlight.Material, not {type(material).__name__}")
    members = dict(vars(material), albedo=color("albedo", material.albedo),
                   emission=color("emission", material.emission))
    for name, use in vars(material).items():
        if name.endswith("_texture") and use is not None:
            members[name] = vars(use) if isinstance(use, TextureUse) else {"index": use}
    return members


def material_from(members: dict[str, Any]) -> Material:
    keywords: dict[str, Any] = {name: TextureUse(**value) if isinstance(value, dict) else value
                                for name, value in members.items()}
    return Material(**keywords)


def scene_members(scene: MeshScene) -> dict[str, Any]:
    faces = integers("faces", scene.faces, least=0)
    indices = scene.face_materials
    vectors = {name: reals(name, values) for name, values in vars(scene).items()
               if name in ("positions", "normals", "uvs", "colors", "origin", "up")
               and values is not None}
    return dict(
        vectors, faces=faces,
        face_materials=(np.zeros(faces.shape[:1], np.int32) if indices is None
                        else integers("face_materials", indices, least=0)),
        materials=[material_members(material) for material in scene.materials],
        textures=[reals("a texture", rgba("a texture", image, 1)) for image in scene.textures])


def scene_from(members: dict[str, Any]) -> MeshScene:
    members["materials"] = [material_from(material) for material in members["materials"]]
    return MeshScene(**members)
