find_package(Eigen3 REQUIRED NO_MODULE)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libexif REQUIRED IMPORTED_TARGET libexif)
find_package(SQLite3 REQUIRED)

hashlight_layer(reconstruct
  USES hashlight_scene
  PRIVATE Eigen3::Eigen PkgConfig::libexif SQLite::SQLite3 ${STB_LIBRARY})
target_include_directories(hashlight_reconstruct SYSTEM PRIVATE ${STB_INCLUDE_DIR})
