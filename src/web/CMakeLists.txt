find_package(PkgConfig REQUIRED)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)

hashlight_layer(web USES hashlight_session PRIVATE PkgConfig::microhttpd)
# The time goes into the engines; optimising more would only slow the build.
target_compile_options(hashlight_web PRIVATE $<$<CONFIG:Release>:-O1>)
