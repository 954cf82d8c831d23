"""Changing the materials of a GLB file."""
import io
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[np.float64]


def to_linear(encoded: Array) -> Array:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055)**2.4)


def to_srgb(linear: Array) -> Array:
    return np.where(linear < 0.0031308, linear * 12.92, 1.055 * linear**(1 / 2.4) - 0.055)


class Glb:
    def __init__(self, file: Path) -> None:
        data = file.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20:20 + length])
        self.binary = data[28 + length:]
        # The cameras have +z up, whatever Hashlight took to be up.
        for node in self.json["nodes"]:
            if node.get("name") == "upright":
                node.update(name="root", rotation=[-0.5**0.5, 0, 0, 0.5**0.5])

    def save(self, file: Path) -> Path:
        self.json["extensionsUsed"] = ["KHR_materials_unlit", "KHR_materials_specular"]
        self.json["buffers"][0]["byteLength"] = len(self.binary)
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self.binary))
        file.write_bytes(header + struct.pack("<I4s", len(text), b"JSON") + text
                         + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary)
        return file

    def _unlit(self, pbr_for: Any) -> "Glb":
        self.json["materials"] = [
            {"pbrMetallicRoughness": pbr_for(material["pbrMetallicRoughness"]),
             "extensions": {"KHR_materials_unlit": {}}} for material in self.json["materials"]]
        return self

    def showing_base_color(self) -> "Glb":
        return self._unlit(lambda pbr: pbr)

    def showing_metalness(self) -> "Glb":
        """It is the blue of the pictures."""
        def as_color(pbr: dict[str, Any]) -> dict[str, Any]:
            shown = {"baseColorFactor": [0, 0, pbr.get("metallicFactor", 1), 1]}
            if "metallicRoughnessTexture" in pbr:
                shown["baseColorTexture"] = pbr["metallicRoughnessTexture"]
            return shown
        return self._unlit(as_color)

    def diffuse(self) -> "Glb":
        """Lights a mesh whose colours are baked."""
        self.json["materials"][0]["extensions"] = {"KHR_materials_specular": {"specularFactor": 0}}
        return self

    def with_base_color_times(self, scale: Array) -> "Glb":
        texture = self.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"]
        image = self.json["images"][self.json["textures"][texture]["source"]]
        view = self.json["bufferViews"][image["bufferView"]]
        old = self.binary[view.get("byteOffset", 0):][:view["byteLength"]]
        table = to_srgb(np.minimum(np.outer(scale, to_linear(np.arange(256) / 255)), 1))
        png = io.BytesIO()
        levels = np.rint(255 * table).astype(int).ravel().tolist()
        Image.open(io.BytesIO(old)).point(levels).save(png, "PNG", compress_level=1)
        view.update(byteOffset=len(self.binary), byteLength=png.tell())
        self.binary += png.getvalue() + b"\0" * (-png.tell() % 4)
        return self
