"""What the benchmark asks of Blender: `object OUT.glb [MODEL]`, or `render` and its arguments."""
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


def build_bust() -> None:
    """A painted head in a copper collar, on a plinth that they shade."""
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 0.9))
    bpy.ops.object.subdivision_set(level=2)
    bpy.ops.object.shade_smooth()
    tree = give_material((1, 1, 1), 0.45, 0)
    paint = tree.nodes.new("ShaderNodeTexImage")
    paint.image = bpy.data.images.new("paint", 256, 256)
    colors = [(0.8, 0.75, 0.6, 1), (0.2, 0.4, 0.7, 1), (0.75, 0.3, 0.2, 1)]
    paint.image.pixels = [v for i in range(256 * 256)
                          for v in colors[(i % 256 // 16 + i // 4096) % 3]]
    tree.links.new(paint.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.ops.mesh.primitive_torus_add(major_radius=0.7, minor_radius=0.25, major_segments=96,
                                     minor_segments=32, location=(0, -0.1, 0.1))
    bpy.ops.object.shade_smooth()
    give_material((0.9, 0.55, 0.35), 0.35, 1)
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, -0.35), scale=(1.2, 1.2, 0.2))
    give_material((0.45, 0.5, 0.45), 0.8, 0)


def save_object(file: str, model: str = "") -> None:
    """The model, or the bust, scaled into the unit ball."""
    if model:
        bpy.ops.import_scene.gltf(filepath=model)
    else:
        build_bust()
    things = bpy.context.scene.objects
    points = [one.matrix_world @ vertex.co
              for one in things if one.type == "MESH" for vertex in one.data.vertices]
    middle = Vector([(min(axis) + max(axis)) / 2 for axis in zip(*points)])
    radius = max((point - middle).length for point in points)
    fit = Matrix.Scale(1 / radius, 4) @ Matrix.Translation(-middle)
    for one in things:
        if one.parent is None:
            one.matrix_world = fit @ one.matrix_world
    bpy.ops.export_scene.gltf(filepath=file, export_apply=True)


def render(model: str, environment: str, cameras: str, folder: str, samples: int) -> None:
    bpy.ops.import_scene.gltf(filepath=model)
    views = json.loads(Path(cameras).read_text())
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = views["w"]
    scene.render.film_transparent = scene.render.use_persistent_data = True
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples = samples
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
    else:
        render(arguments[0], arguments[1], arguments[2], arguments[3], int(arguments[4]))


main()
