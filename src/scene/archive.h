// Zip archives, which Record3D's .r3d files are too. Errors lack the archive's name.
#pragma once

#include <filesystem>

#include "hashlight/progress.h"

namespace hashlight {

/// Whether the file starts as a zip archive does.
bool is_archive(const std::filesystem::path& file);

/// Writes the archive's visible files into `folder`, which must be new and empty. It makes nothing
/// but plain files and folders. An archive with a name that leads elsewhere, or with more than the
/// limits or the disk allow, is refused before anything is written.
void unpack_archive(const std::filesystem::path& file, const std::filesystem::path& folder,
                    const OnProgress& progress);

}  // namespace hashlight
