"""What the benchmark asks of Blender: `object`, `floor` or `render`, and its arguments."""
import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Matrix, Vector


def give_material(color: tuple[float, float, float], roughness: float, metalness: float) -> Any:
    material = bpy.data.materials.new("")
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Roughness"].default_value = roughness
    inputs["Metallic"].default_value = metalness
    bpy.context.object.data.materials.append(material)
    return material.node_tree


def paint(tree: Any, pixels: list[float]) -> None:
    """Gives a material a base colour of 256×256 RGBA pixels."""
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("paint", 256, 256)
    texture.image.pixels = pixels
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])


def tiles(count: int, color: tuple[float, float, float]) -> list[float]:
    """Pixels for `paint`: `count` squares a side, in random shades of a colour."""
    shades = 0.45 + 0.35 * numpy.random.default_rng(1).random((count, count))
    pixels = shades.repeat(256 // count, 0).repeat(256 // count, 1).ravel()
    return [v for shade in pixels for v in (*(shade * part for part in color), 1)]


def build_bust() -> None:
    """A painted head in a copper collar, on a plinth that they shade."""
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 0.9))
    bpy.ops.object.subdivision_set(level=2)
    bpy.ops.object.shade_smooth()
    colors = [(0.8, 0.75, 0.6, 1), (0.2, 0.4, 0.7, 1), (0.75, 0.3, 0.2, 1)]
    paint(give_material((1, 1, 1), 0.45, 0),
          [v for i in range(256 * 256) for v in colors[(i % 256 // 16 + i // 4096) % 3]])
    bpy.ops.mesh.primitive_torus_add(major_radius=0.7, minor_radius=0.25, major_segments=96,
                                     minor_segments=32, location=(0, -0.1, 0.1))
    bpy.ops.object.shade_smooth()
    give_material((0.9, 0.55, 0.35), 0.35, 1)
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, -0.35), scale=(1.2, 1.2, 0.2))
    give_material((0.45, 0.5, 0.45), 0.8, 0)


def build_toys() -> None:
    """A chrome ball that mirrors small studs, and a gold ring on a glossy cone, on matt wood."""
    add = bpy.ops.mesh
    add.primitive_cube_add(location=(0, 0, -0.4), scale=(1, 0.8, 0.15))
    paint(give_material((1, 1, 1), 0.6, 0), tiles(32, (1, 0.8, 0.55)))
    for column, row in numpy.ndindex(7, 2):
        add.primitive_cylinder_add(radius=0.075, depth=0.1,
                                   location=(0.28 * column - 0.84, 0.24 * row - 0.65, -0.2))
        give_material((0.7, 0.08, 0.05), 0.3, 0)
    add.primitive_uv_sphere_add(radius=0.38, location=(-0.5, 0.3, 0.13), segments=64, ring_count=32)
    give_material((0.9, 0.9, 0.9), 0.25, 1)
    add.primitive_cone_add(radius1=0.35, radius2=0.08, depth=0.9, location=(0.5, 0.3, 0.2),
                           vertices=64)
    give_material((0.1, 0.3, 0.6), 0.2, 0)
    add.primitive_torus_add(major_radius=0.4, minor_radius=0.07, location=(0.3, 0.3, 0.6),
                            rotation=(0.9, 0.3, 0), major_segments=64, minor_segments=24)
    give_material((0.95, 0.7, 0.25), 0.4, 1)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.shade_smooth(use_auto_smooth=True)


def all_points() -> list[Any]:
    return [one.matrix_world @ vertex.co for one in bpy.context.scene.objects
            if one.type == "MESH" for vertex in one.data.vertices]


def save_object(file: str, model: str) -> None:
    """A glTF file or a built-in object, scaled into the unit ball."""
    if build := {"bust": build_bust, "toys": build_toys}.get(model):
        build()
    else:
        bpy.ops.import_scene.gltf(filepath=model)
    points = all_points()
    middle = Vector([(min(axis) + max(axis)) / 2 for axis in zip(*points)])
    radius = max((point - middle).length for point in points)
    fit = Matrix.Scale(1 / radius, 4) @ Matrix.Translation(-middle)
    for one in bpy.context.scene.objects:
        if one.parent is None:
            one.matrix_world = fit @ one.matrix_world
    bpy.ops.export_scene.gltf(filepath=file, export_apply=True)


def save_on_floor(file: str, model: str) -> None:
    """The model on a round floor of brown tiles."""
    bpy.ops.import_scene.gltf(filepath=model)
    lowest = min(point.z for point in all_points())
    bpy.ops.mesh.primitive_circle_add(radius=6, fill_type="NGON", location=(0, 0, lowest))
    paint(give_material((1, 1, 1), 0.7, 0), tiles(64, (0.9, 0.75, 0.6)))
    bpy.ops.export_scene.gltf(filepath=file)


def render(model: str, environment: str, cameras: str, folder: str, samples: str,
           film: str) -> None:
    """`film` is "transparent", or "opaque" to show the environment behind the model."""
    bpy.ops.import_scene.gltf(filepath=model)
    views = json.loads(Path(cameras).read_text())
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = views["w"]
    scene.render.film_transparent = film == "transparent"
    scene.render.use_persistent_data = True
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples = int(samples)
    scene.cycles.use_denoising = False
    scene.cycles.sample_clamp_indirect = scene.cycles.blur_glossy = 0
    scene.cycles.pixel_filter_type = "BOX"

    scene.world = bpy.data.worlds.new("")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    light = tree.nodes.new("ShaderNodeTexEnvironment")
    light.image = bpy.data.images.load(environment)
    tree.links.new(light.outputs["Color"], tree.nodes["Background"].inputs["Color"])

    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    scene.camera.data.angle = views["camera_angle_x"]
    for frame in views["frames"]:
        scene.camera.matrix_world = Matrix(frame["transform_matrix"])
        scene.render.filepath = str(Path(folder, Path(frame["file_path"]).name))
        if not Path(scene.render.filepath).exists():
            bpy.ops.render.render(write_still=True)


def main() -> None:
    vars(numpy).setdefault("bool", bool)  # The glTF importer of Blender 3.4 needs this name.
    command, *arguments = sys.argv[sys.argv.index("--") + 1:]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if command == "object":
        save_object(*arguments)
    elif command == "floor":
        save_on_floor(*arguments)
    else:
        render(*arguments)


main()
