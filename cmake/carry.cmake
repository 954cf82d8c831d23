# What an installation carries, so that it runs on systems that lack our dependencies.

# hashlight_install_with_libraries(FOLDER target...): installs the targets, and beside them the
# libraries that differ between distributions.
function(hashlight_install_with_libraries folder)
  set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH $ORIGIN)
  # An RPATH, unlike a RUNPATH, also finds the libraries that the carried ones need.
  set_property(TARGET ${ARGN} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
  install(TARGETS ${ARGN} RUNTIME_DEPENDENCY_SET carried DESTINATION ${folder})
  # The graphics driver is loaded into our process, and needs the system's own copies of these.
  # So does fontconfig, which must understand the system's settings.
  install(RUNTIME_DEPENDENCY_SET carried DESTINATION ${folder} PRE_EXCLUDE_REGEXES
    "^ld-" "^lib(c|dl|m|mvec|pthread|rt|gcc_s|stdc\\+\\+)\\.so"
    "^lib(GL|GLX|EGL|OpenGL)\\.so" "^lib(X|xcb|wayland)" "^libfontconfig\\.so")
endfunction()

function(hashlight_notice folder name file)
  if(EXISTS ${file})
    file(REAL_PATH ${file} text)
    install(FILES ${text} DESTINATION ${folder} RENAME ${name})
  endif()
endfunction()

# hashlight_install_notices(FOLDER): those of the dependencies, as Debian and Ubuntu ship them.
function(hashlight_install_notices folder)
  foreach(package
      libcli11-dev libeigen3-dev libexif-dev libfmt-dev libglew-dev libglfw3-dev libgomp1 libimgui-dev
      libjpeg-dev libjpeg-turbo8-dev libmeshoptimizer-dev libpng-dev libstb-dev libtinyexr-dev
      libminizip-dev libpugixml-dev libutf8proc-dev
      libheif-dev libaom-dev libdav1d-dev libde265-dev libx265-dev liblcms2-dev libopenexr-dev
      libimath-dev libilmbase-dev libraw-dev libtiff-dev libdeflate-dev libjbig-dev liblerc-dev
      liblzma-dev libwebp-dev libmicrohttpd-dev libgnutls30
      libtinygltf-dev libsqlite3-dev libzstd-dev nlohmann-json3-dev rapidjson-dev zlib1g-dev
      pybind11-dev libdlpack-dev)
    string(REGEX REPLACE "-dev$" "" name ${package})
    hashlight_notice(${folder} ${name} /usr/share/doc/${package}/copyright)
  endforeach()
  foreach(license Apache-2.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3 MPL-2.0)
    hashlight_notice(${folder} ${license} /usr/share/common-licenses/${license})
  endforeach()
endfunction()
