find_package(PkgConfig REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(pugixml REQUIRED IMPORTED_TARGET pugixml)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

hashlight_layer(scene
  USES hashlight_camera
  PRIVATE PkgConfig::minizip PkgConfig::pugixml PkgConfig::utf8proc)
