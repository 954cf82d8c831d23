#include "page/jpeg_writer.h"

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <new>

// It relies on <cstdio>.
#include <jpeglib.h>

#include "image/pixels.h"

namespace hashlight::page {
namespace {

class JpegEncoder {
 public:
  JpegEncoder() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = [](j_common_ptr jpeg) {
      std::longjmp(static_cast<JpegEncoder*>(jpeg->client_data)->on_error_, 1);
    };
  }
  JpegEncoder(const JpegEncoder&) = delete;
  JpegEncoder& operator=(const JpegEncoder&) = delete;
  ~JpegEncoder() {
    jpeg_destroy_compress(&jpeg_);
    std::free(file_);
  }

  std::vector<std::uint8_t> encode(int width, int height, std::uint8_t* rgba, int quality) {
    // libjpeg reports errors by a jump to here. With these settings it can only lack memory.
    if (setjmp(on_error_) != 0) throw std::bad_alloc();
    jpeg_create_compress(&jpeg_);
    jpeg_mem_dest(&jpeg_, &file_, &size_);
    jpeg_.image_width = width;
    jpeg_.image_height = height;
    jpeg_.input_components = 4;
    jpeg_.in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(&jpeg_);
    jpeg_set_quality(&jpeg_, quality, TRUE);
    if (quality >= 90) jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&jpeg_, TRUE);
    for (int y = 0; y < height; ++y) {
      JSAMPROW row = rgba + std::size_t{4} * width * y;
      jpeg_write_scanlines(&jpeg_, &row, 1);
    }
    jpeg_finish_compress(&jpeg_);
    return {file_, file_ + size_};
  }

 private:
  jpeg_compress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf on_error_{};
  unsigned char* file_ = nullptr;
  unsigned long size_ = 0;
};

}  // namespace

std::vector<std::uint8_t> jpeg_of(const Picture& picture, Vec3 background, int quality) {
  std::vector<std::uint8_t> rgba = rgba_bytes(picture, background);
  return JpegEncoder().encode(picture.width, picture.height, rgba.data(), quality);
}

}  // namespace hashlight::page
