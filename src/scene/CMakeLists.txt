find_package(PkgConfig REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(pugixml REQUIRED IMPORTED_TARGET pugixml)

hashlight_layer(scene USES hashlight_camera PRIVATE PkgConfig::minizip PkgConfig::pugixml)
