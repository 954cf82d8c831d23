// The limits of docs/limits.md.
#include "cli/command_line.h"
#include "support/sanitizers.h"

namespace hashlight::testing {
namespace {

class Limits : public CommandLine {
 protected:
  /// The program may allocate 192 MiB, far less than any of these inputs asks for.
  ::testing::AssertionResult refuses_early(const Arguments& arguments, std::string_view message) {
    // The sanitizer reserves terabytes.
    const std::string limit = kSanitized ? "unlimited" : std::to_string(192 << 10);
    Process process(
        Arguments{"OMP_NUM_THREADS=1", "sh", "-c", "ulimit -d " + limit + "; exec \"$@\"", "sh",
                  HASHLIGHT_EXECUTABLE, "--backend", "cpu"} +
            arguments,
        dir.path());
    if (process.wait() > 0 && contains(process.err(), message))
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "exit " << process.wait() << ": " << process.err();
  }

  /// The zeros that pad a file to `size` take no room on the disk.
  void write_padded(const std::string& name, const std::string& content,
                    std::uintmax_t size) const {
    std::filesystem::resize_file(dir.write(name, content), size);
  }

  void replace_photos(const std::string& content, std::uintmax_t size = 1 << 30) const {
    for (int i = 0; i < 10; ++i) write_padded(fmt::format("fog/photos/{}.png", i), content, size);
  }
};

std::string little_endian(std::initializer_list<int> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(int)};
}

/// The header of a square EXR file, without pixels.
std::string exr_header_of(int side, int channels) {
  const auto attribute = [](std::string_view name, std::string_view type,
                            const std::string& value) {
    return fmt::format("{1}{0}{2}{0}", '\0', name, type) +
           little_endian({static_cast<int>(value.size())}) + value;
  };
  std::string list;
  for (int i = 0; i < channels; ++i)
    list += fmt::format("c{}{}", i, '\0') + little_endian({2, 0, 1, 1});
  const std::string window = little_endian({0, 0, side - 1, side - 1});
  const std::string zero(1, '\0'), one = little_endian({0x3f800000});
  return "v/1\x01" + little_endian({2}) + attribute("channels", "chlist", list + zero) +
         attribute("compression", "compression", zero) + attribute("dataWindow", "box2i", window) +
         attribute("displayWindow", "box2i", window) + attribute("lineOrder", "lineOrder", zero) +
         attribute("pixelAspectRatio", "float", one) +
         attribute("screenWindowCenter", "v2f", little_endian({0, 0})) +
         attribute("screenWindowWidth", "float", one) + std::string(64, '\0');
}

TEST_F(Limits, OnPhotos) {
  replace_photos(exr_header_of(16385, 3));
  EXPECT_TRUE(refuses_early({"fog"}, "16385x16385 is out of range"));
  replace_photos(exr_header_of(4096, 65));
  EXPECT_TRUE(refuses_early({"fog"}, "65 channels of 4096x4096 are over 2^30 values"));
  replace_photos(exr_header_of(16, 3), (std::uintmax_t{5} << 30) + 1);
  EXPECT_TRUE(refuses_early({"fog"}, "has over 5 GiB"));
}

constexpr std::string_view kTooManyFrames = "has over 50000 frames";

TEST_F(Limits, OnFramesInJson) {
  std::string list = "[";
  for (int i = 0; i < 4'000'000; ++i) list += "{},";  // Far more than the memory once parsed.
  dir.write("a/transforms.json", R"({"frames":)" + list + "]}");
  EXPECT_TRUE(refuses_early({"a"}, kTooManyFrames));
  EXPECT_TRUE(refuses_early({"a/transforms.json"}, kTooManyFrames));
  dir.write("b/metadata.json", R"({"poses":)" + list + R"(], "K": 1})");
  EXPECT_TRUE(refuses_early({"b"}, kTooManyFrames));
}

TEST_F(Limits, OnFramesInBinaryFiles) {
  dir.write("a/cameras.bin", little_endian({0, 0}));
  write_padded("a/images.bin", little_endian({4'000'000, 0}), 1 << 30);
  EXPECT_TRUE(refuses_early({"a"}, kTooManyFrames));
  write_padded("b/poses_bounds.npy",
               "\x93NUMPY\2" + std::string(1, '\0') + little_endian({64}) +
                   "{'descr': '<f8', 'shape': (4000000, 17)}",
               1 << 30);
  EXPECT_TRUE(refuses_early({"b"}, kTooManyFrames));
}

TEST_F(Limits, OnFramesInText) {
  std::string images;
  for (int i = 1; i <= 50'001; ++i) images += fmt::format("{0} 1 0 0 0 {0} 0 4 1 {0}.png\n", i);
  dir.write("many/cameras.txt", "1 SIMPLE_PINHOLE 16 12 20 8 6");
  dir.write("many/images.txt", images);
  EXPECT_TRUE(refuses_early({"many"}, kTooManyFrames));
}

TEST_F(Limits, OnJson) {
  dir.write("deep.json", "{\"frames\":" + std::string(1 << 20, '['));
  EXPECT_TRUE(refuses_early({"deep.json"}, "nested more than 64 levels"));
  std::filesystem::resize_file(dir / "fog/transforms.json", (256 << 20) + 1);
  EXPECT_TRUE(refuses_early({"fog"}, "transforms.json: has over 256 MiB"));
  EXPECT_TRUE(refuses_early({"fog/transforms.json"}, "transforms.json: has over 256 MiB"));
}

TEST_F(Limits, OnTheHashTable) {
  EXPECT_TRUE(refuses_early({"fog", "--set", "encoding.log2_hashmap_size=29"}, "3 to 28"));
  EXPECT_TRUE(refuses_early({"fog", "--set", "encoding.log2_hashmap_size=28", "--set",
                             "encoding.finest_resolution=1000000"},
                            "over 2^30 values"));
}

TEST_F(Limits, OnOutputs) {
  EXPECT_TRUE(refuses_early({"fog", "--width", "16385"}, "1 to 16384"));
  EXPECT_TRUE(
      refuses_early({"fog", "--save_mesh", "a.glb", "--marching_cubes_res", "2049"}, "16 to 2048"));
  EXPECT_TRUE(
      refuses_early({"fog", "--save_mesh", "a.glb", "--texture_size", "8193"}, "64 to 8192"));
  EXPECT_TRUE(
      refuses_early({"fog", "--save_volume", "a.raw", "--volume_res", "1025"}, "16 to 1024"));
}

}  // namespace
}  // namespace hashlight::testing
