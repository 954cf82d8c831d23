#include "scene/zip_reader.h"

#include <minizip/unzip.h>
#include <sys/stat.h>

#include <array>

#include "core/fail.h"

namespace hashlight {
namespace {

void check_zip(bool fine) {
  if (!fine) fail("the archive is damaged or cut short; copy it again");
}

unz_file_info64 current_info(unzFile zip, std::span<char> name = {}) {
  unz_file_info64 info{};
  check_zip(unzGetCurrentFileInfo64(zip, &info, name.data(), name.size(), nullptr, 0, nullptr, 0) ==
            UNZ_OK);
  return info;
}

}  // namespace

ZipReader::ZipReader(const std::filesystem::path& file) : zip_(unzOpen64(file.c_str()), unzClose) {
  check_zip(zip_ != nullptr);
}

void ZipReader::for_each_entry(const std::function<void(const ZipEntry&)>& visit) {
  for (int status = unzGoToFirstFile(zip_.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip_.get())) {
    check_zip(status == UNZ_OK);
    std::array<char, 1024> name{};
    const unz_file_info64 info = current_info(zip_.get(), name);
    if (info.size_filename >= name.size()) {
      fail("a name in the archive is over {} bytes long; shorten it", name.size() - 1);
    }
    visit({name.data(), info.uncompressed_size, S_ISLNK(info.external_fa >> 16)});
  }
}

void ZipReader::read_entry(const std::function<void(std::span<const char>)>& take) {
  const unz_file_info64 info = current_info(zip_.get());
  if ((info.flag & 1) != 0) fail("the archive has a password; unpack it, and open the folder");
  if (info.compression_method != 0 && info.compression_method != Z_DEFLATED) {
    fail("the archive is compressed in a rare way; unpack it, and open the folder");
  }
  check_zip(unzOpenCurrentFile(zip_.get()) == UNZ_OK);
  std::array<char, 1 << 15> piece{};
  std::uint64_t total = 0;
  while (const int size = unzReadCurrentFile(zip_.get(), piece.data(), piece.size())) {
    check_zip(size > 0);
    total += size;
    check_zip(total <= info.uncompressed_size);
    take(std::span(piece).first(size));
  }
  check_zip(unzCloseCurrentFile(zip_.get()) == UNZ_OK && total == info.uncompressed_size);
}

}  // namespace hashlight
