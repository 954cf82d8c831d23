# One relocatable tree serves `cmake --install`, the archive and the .deb. Its layout is fixed,
# since the launcher, the CMake package and the search for the demo scene rely on it.
set(private lib/hashlight)
set(documents share/doc/hashlight)
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)

# The programs, and beside them the libraries that differ between distributions.
set(programs hashlight)
if(HASHLIGHT_VIEWER)
  list(APPEND programs hashlight-headless)
  install(FILES ${templates}/hashlight.desktop DESTINATION share/applications)
  install(FILES ${templates}/hashlight.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN)
# An RPATH, unlike a RUNPATH, also finds the libraries that the carried ones need.
set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET carried DESTINATION ${private})
# The graphics driver is loaded into our process, and needs the system's own copies of these.
# So does fontconfig, which must understand the system's settings.
install(RUNTIME_DEPENDENCY_SET carried DESTINATION ${private} PRE_EXCLUDE_REGEXES
  "^ld-" "^lib(c|dl|m|mvec|pthread|rt|gcc_s|stdc\\+\\+)\\.so"
  "^lib(GL|GLX|EGL|OpenGL)\\.so" "^lib(X|xcb|wayland)" "^libfontconfig\\.so")
install(PROGRAMS ${templates}/launcher.sh DESTINATION bin RENAME hashlight)
install(DIRECTORY data/demo examples DESTINATION share/hashlight)

# The library: the layers behind the public headers, each before those that it uses.
set(layers ${HASHLIGHT_LIBRARY_LAYERS})
list(REVERSE layers)
list(TRANSFORM layers PREPEND hashlight_)
install(TARGETS ${layers} DESTINATION ${private})
install(DIRECTORY include/hashlight DESTINATION include)
list(TRANSFORM layers REPLACE ".+" "lib\\0.a" OUTPUT_VARIABLE archives)
if(HASHLIGHT_WITH_CUDA)
  find_library(HASHLIGHT_CUDART cudart_static
    HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
  file(REAL_PATH ${HASHLIGHT_CUDART} cudart)
  install(FILES ${cudart} DESTINATION ${private} RENAME libcudart_static.a)
  list(APPEND archives libcudart_static.a)
endif()
include(CMakePackageConfigHelpers)
configure_file(${templates}/HashlightConfig.cmake.in HashlightConfig.cmake @ONLY)
write_basic_package_version_file(HashlightConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/HashlightConfig.cmake ${PROJECT_BINARY_DIR}/HashlightConfigVersion.cmake
  DESTINATION lib/cmake/Hashlight)

# The manual, and the notices of the dependencies as Debian and Ubuntu ship them.
install(FILES README.md DESTINATION ${documents})
install(DIRECTORY docs DESTINATION ${documents})
function(hashlight_notice name file)
  if(EXISTS ${file})
    file(REAL_PATH ${file} text)
    install(FILES ${text} DESTINATION ${documents}/notices RENAME ${name})
  endif()
endfunction()
foreach(package
    libcli11-dev libeigen3-dev libexif-dev libfmt-dev libglew-dev libglfw3-dev libgomp1 libimgui-dev
    libjpeg-dev libjpeg-turbo8-dev libmeshoptimizer-dev libpng-dev libstb-dev libtinyexr-dev
    libminizip-dev libpugixml-dev libutf8proc-dev
    libheif-dev libaom-dev libdav1d-dev libde265-dev libx265-dev liblcms2-dev libopenexr-dev
    libimath-dev libilmbase-dev libraw-dev libtiff-dev libdeflate-dev libjbig-dev liblerc-dev
    liblzma-dev libwebp-dev libmicrohttpd-dev libgnutls30
    libtinygltf-dev libsqlite3-dev libzstd-dev nlohmann-json3-dev rapidjson-dev zlib1g-dev)
  string(REGEX REPLACE "-dev$" "" name ${package})
  hashlight_notice(${name} /usr/share/doc/${package}/copyright)
endforeach()
foreach(license Apache-2.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3 MPL-2.0)
  hashlight_notice(${license} /usr/share/common-licenses/${license})
endforeach()
