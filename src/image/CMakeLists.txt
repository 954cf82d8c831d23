find_package(JPEG REQUIRED)
find_package(PNG 1.6.29 REQUIRED)
find_package(PkgConfig REQUIRED)
set(codecs libexif lcms2 libheif libraw_r libtiff-4 libwebpdemux libwebp OpenEXR)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET ${codecs})
find_path(TINYEXR_INCLUDE_DIR tinyexr.h REQUIRED)
find_library(TINYEXR_LIBRARY tinyexr REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

hashlight_layer(image
  USES hashlight_device
  PRIVATE JPEG::JPEG PNG::PNG PkgConfig::codecs ${STB_LIBRARY} ${TINYEXR_LIBRARY})
target_include_directories(hashlight_image SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${TINYEXR_INCLUDE_DIR})
