// Other tools' camera files. Each states the same camera in its own way.
#pragma once

#include "scene_fixture.h"
#include "support/zip.h"

namespace hashlight::testing {

/// At (1, 2, 3), looking along x with z up. By rows, in OpenCV's axes, its rotation to the world
/// is 0 0 1, -1 0 0, 0 -1 0. The translation from the world is (2, 3, -1).
inline constexpr Pose kAlongX{{{0, -1, 0}, {0, 0, 1}, {-1, 0, 0}}, {1, 2, 3}};
inline constexpr const char* kAlongXRows = "0 0 1 1\n-1 0 0 2\n0 -1 0 3\n0 0 0 1\n";

struct Export {
  std::string name, photo;
  std::vector<std::pair<std::string, std::string>> files;  ///< The camera file comes first.
  std::string intrinsics = "8x6 f 9 9 c 4 3";
  std::vector<float> lens = {0, 0, 0};  ///< k1, p1 and p2.
  std::string unplaced;
  std::size_t points = 0;
  std::string depth;

  void write(const ScratchDir& dir, const std::filesystem::path& folder = "") const {
    dir.write(folder / photo, plain_png(8, 6));
    if (!depth.empty()) dir.write(folder / depth, plain_png(4, 3));
    for (const auto& [file, content] : files) dir.write(folder / file, content);
  }
};

inline void PrintTo(const Export& format, std::ostream* out) { *out << format.name; }

inline std::vector<Export> all_exports() {
  const std::string shifted = "8x6 f 9 9 c 5 2.5";
  const std::string matrix = "9 0 5\n0 9 2.5\n0 0 1\n";
  return {
      {.name = "Metashape",
       .photo = "images/p.png",
       .files = {{"any.xml", R"(<document><chunk><sensors><sensor id="0" type="frame">
          <resolution width="16" height="12"/><calibration class="initial"><f>1</f></calibration>
          <calibration class="adjusted"><f>18</f><b1>2</b1><cx>2</cx><cy>-1</cy><k1>0.1</k1>
          <p1>0.02</p1><p2>0.01</p2></calibration></sensor></sensors>
          <cameras><group><camera sensor_id="0" label="p">
          <transform>-1 0 0 1 0 0 -1 0 0 -1 0 1 0 0 0 1</transform></camera></group>
          <camera sensor_id="0" label="lost"/></cameras>
          <transform><rotation>0 -1 0 1 0 0 0 0 1</rotation><translation>1 0 1</translation>
          <scale>2</scale></transform></chunk></document>)"}},
       .intrinsics = "8x6 f 10 9 c 5 2.5",
       .lens = {0.1F, 0.01F, 0.02F},
       .unplaced = "lost"},
      {.name = "RealityCaptureCsv",
       .photo = "p, 1.png",
       .files = {{"any.csv",
                  "\xef\xbb\xbf#name,x,y,alt,heading,pitch,roll,f,px,py,k1,k2,t1,t2\r\n"
                  "\"p, 1.png\",1,2,3,90,90,0,40.5,0.125,-6.25e-002,0.1,0,0.01,0.02\r\n"}},
       .intrinsics = shifted,
       .lens = {0.1F, 0.01F, 0.02F}},
      {.name = "RealityCaptureXmp",
       .photo = "p.png",
       .files = {{"p.xmp", R"(<x:xmpmeta><rdf:Description xcr:FocalLength35mm="40.5"
          xcr:PrincipalPointU="0.125" xcr:PrincipalPointV="-0.0625" xcr:Position="1 2 3">
          <xcr:Rotation>0 -1 0 0 0 -1 1 0 0</xcr:Rotation>
          <xcr:DistortionCoeficients>0.1 0 0 0 0 0</xcr:DistortionCoeficients>
          </rdf:Description></x:xmpmeta>)"},
                 {"lost.png", plain_png(8, 6)}},
       .intrinsics = shifted,
       .lens = {0.1F, 0, 0},
       .unplaced = "lost.png"},
      {.name = "Polycam",
       .photo = "keyframes/corrected_images/7.png",
       .files = {{"keyframes/corrected_cameras/7.json", R"({"fx": 9, "fy": 9, "cx": 4, "cy": 3,
          "t_00": 0, "t_01": 0, "t_02": -1, "t_03": 1, "t_10": -1, "t_11": 0, "t_12": 0, "t_13": 2,
          "t_20": 0, "t_21": 1, "t_22": 0, "t_23": 3})"},
                 {"keyframes/cameras/7.json", R"({"t_00": 0, "t_23": 0})"}},
       .depth = "keyframes/depth/7.png"},
      {.name = "StrayScanner",
       .photo = "images/000001.png",
       .files = {{"odometry.csv",
                  "timestamp, frame, x, y, z, qx, qy, qz, qw\n5, 000000, 0, 0, 0, 0, 0, 0, 1\n"
                  "6, 000001, 1, 2, 3, -0.5, 0.5, -0.5, 0.5\n"},
                 {"camera_matrix.csv", "9, 0, 5\n0, 9, 2.5\n0, 0, 1"}},
       .intrinsics = shifted,
       .depth = "depth/000001.png"},
      {.name = "OpenDroneMap",
       .photo = "images/p.png",
       .files = {{"opensfm/reconstruction.json", R"([{"shots": {}}, {"cameras": {"c": {
          "projection_type": "brown", "width": 8, "height": 6, "focal_x": 1.125, "focal_y": 1.125,
          "c_x": 0.125, "c_y": -0.0625, "k1": 0.1, "p1": 0.01, "p2": 0.02}},
          "shots": {"p.png": {"camera": "c", "translation": [2, 3, -1],
          "rotation": [1.2091995762, -1.2091995762, 1.2091995762]}},
          "points": {"4": {"coordinates": [5, 2, 3]}}}])"}},
       .intrinsics = shifted,
       .lens = {0.1F, 0.01F, 0.02F},
       .points = 1},
      {.name = "Meshroom",
       .photo = "images/p.png",
       .files = {{"MeshroomCache/StructureFromMotion/f00/cameras.sfm",
                  R"({"version": ["1", "2", "3"], "views": [
          {"viewId": "1", "poseId": "1", "intrinsicId": "7", "path": "D:/scan/p.png"},
          {"viewId": "2", "poseId": "2", "intrinsicId": "7", "path": "lost.png"}],
          "intrinsics": [{"intrinsicId": "7", "width": "8", "height": "6", "sensorWidth": "4",
          "focalLength": "4.5", "type": "radial1", "principalPoint": ["1", "-0.5"],
          "distortionParams": ["0.1"]}], "poses": [{"poseId": "1", "pose": {"transform": {
          "rotation": [0, 0, 1, -1, 0, 0, 0, -1, 0], "center": ["1", "2", "3"]}}}],
          "structure": [{"X": ["5", "2", "3"]}]})"}},
       .intrinsics = shifted,
       .lens = {0.1F, 0, 0},
       .unplaced = "lost.png",
       .points = 1},
      {.name = "Bundler",
       .photo = "p 1.png",
       .files = {{"bundle/bundle.out",
                  "# Bundle file v0.3\n2 1\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n"
                  "9 0.1 0\n0 -1 0\n0 0 1\n-1 0 0\n2 -3 1\n5 2 3\n0 0 0\n1 1 0 0 0\n"},
                 {"list.txt", "lost.png\n./p 1.png 0 320.0\n"}},
       .lens = {0.1F, 0, 0},
       .unplaced = "lost.png",
       .points = 1},
      {.name = "Nvm",
       .photo = "images/p 1.png",
       .files = {{"model.nvm",
                  "NVM_V3\n\n1\nC:\\scan\\p 1.png\t9 0.5 0.5 -0.5 0.5 1 2 3 -0.1 0\n\n"
                  "1\n5 2 3 0 0 0 1 0 0 4 3\n0\n"}},
       .lens = {0.1F, 0, 0},
       .points = 1},
      {.name = "SplatCameras",
       .photo = "images/p.png",
       .files = {{"cameras.json", R"([{"img_name": "p", "width": 32, "height": 24, "fx": 36,
          "fy": 36, "position": [1, 2, 3], "rotation": [[0, 0, 1], [-1, 0, 0], [0, -1, 0]]}])"}}},
      // The matrix is K·[R|t] times -2.
      {.name = "Neus",
       .photo = "image/p.png",
       .files = {{"cameras_sphere.npz",
                  zip_of({{"world_mat_0.npy",
                           npy_file("(3, 4)", packed(-9.0, 18.0, 0.0, -27.0, -4.0, 0.0, 18.0, -50.0,
                                                     -2.0, 0.0, 0.0, 2.0))}})}},
       .intrinsics = shifted},
      {.name = "Nsvf",
       .photo = "rgb/0_0.png",
       .files = {{"intrinsics.txt", "9 5 2.5 0.\n0. 0. 0.\n0.\n1.\n6 8\n"},
                 {"pose/0_0.txt", kAlongXRows}},
       .intrinsics = shifted},
      {.name = "ScanNet",
       .photo = "color/10.png",
       .files = {{"intrinsic/intrinsic_color.txt", matrix},
                 {"pose/10.txt", kAlongXRows},
                 {"pose/7.txt", "-inf 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0"}},
       .intrinsics = shifted,
       .unplaced = "color/7.jpg",
       .depth = "depth/10.png"},
  };
}

}  // namespace hashlight::testing
