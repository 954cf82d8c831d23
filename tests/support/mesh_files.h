// Small mesh and environment files that use most of their formats.
#pragma once

#include <string>

namespace hashlight::testing {

/// A unit square as a strip and as indexed triangles, mirrored, moved and textured with "a b.png".
/// Its buffer holds four positions as floats, and then six indices as bytes.
inline const std::string kSquareGltf =
    R"({
"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_materials_ior"],
"scene": 0, "scenes": [{"nodes": [0]}],
"nodes": [{"translation": [0, 0, 5], "rotation": [0, 0, 0, 1], "children": [1]},
  {"matrix": [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], "mesh": 0}],
"meshes": [{"primitives": [
  {"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0},
  {"attributes": {"POSITION": 0, "COLOR_0": 3, "NORMAL": 0}, "mode": 5}]}],
"materials": [{"emissiveFactor": [1, 0.5, 0], "normalTexture": {"index": 0, "scale": 2},
  "alphaMode": "MASK", "alphaCutoff": 0.25,
  "pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 0.75], "metallicFactor": 0.25,
    "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [3, 1]}}}},
  "extensions": {"KHR_materials_ior": {"ior": 1.25}, "KHR_materials_specular": {"specularFactor": 0},
    "KHR_materials_emissive_strength": {"emissiveStrength": 4},
    "KHR_materials_transmission": {"transmissionFactor": 0.5},
    "KHR_materials_volume": {"thicknessFactor": 1}}}],
"textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071, "magFilter": 9728}],
"images": [{"uri": "a%20b.png"}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
  {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
  {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"},
  {"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
    "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5121},
    "values": {"bufferView": 0, "byteOffset": 12}}}],
"bufferViews": [{"buffer": 0, "byteLength": 48, "byteStride": 12},
  {"buffer": 0, "byteOffset": 48, "byteLength": 6}],
"buffers": [{"byteLength": 54, "uri": "data:application/octet-stream;base64,)"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAAAAECAgED\"}]}";

/// A concave quadrilateral of area 1, and a triangle with relative indices.
inline const std::string kArrowObj =
    "# An arrow\r\nmtllib arrow.mtl\r\nv 0 0 0\nv 1 1 0 1 0 0\nv 2 0 0\nv 1 2 0\nvt 0.25 0.75\n"
    "vn 0 0 2\nusemtl wood\nf 4/1/1 1/1/1 2/1/1 3/1/1\nusemtl lamp\nf -1 -2//1 -3 # The end\n";
inline const std::string kArrowMtl =
    "newmtl lamp\nKd 0.5\nKe 3 2 1\nKs 1 1 1\nNs 30\n"
    "newmtl wood\nillum 1\nmap_Kd -clamp on textures\\a b.png\n";

/// Two rows of eight pixels: one in runs, and one flat. The first is (1, 0.5, 0.25) throughout.
inline const std::string kTinyHdr =
    "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n" +
    std::string("\2\2\0\x08\x88\x80\x88\x40\x87\x20\1\x20\x88\x81", 14) + std::string(32, '\x80');

}  // namespace hashlight::testing
