# CPack's settings: the installed tree as an archive, and as a .deb under /usr.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME hashlight)
set(CPACK_PACKAGE_CONTACT "The Hashlight authors")
set(CPACK_PACKAGE_FILE_NAME hashlight-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Trains on a capture, shows it, and exports pictures, videos and meshes.
It runs on an NVIDIA GPU or on the CPU, with or without a window.")
# Not dpkg-shlibdeps' list, which would require the window's libraries on a server too.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc ERROR_QUIET)
string(REGEX MATCH "[0-9.]+" glibc "${glibc}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${glibc}), libstdc++6")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  string(REGEX MATCH "^[0-9]+" gcc ${CMAKE_CXX_COMPILER_VERSION})
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS " (>= ${gcc})")
endif()
if(HASHLIGHT_VIEWER)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libx11-6, libgl1, libopengl0, libfontconfig1, fonts-dejavu-core")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "colmap, ffmpeg")

include(CPack)
