# One relocatable tree serves `cmake --install`, the archive and the .deb. Its layout is fixed,
# since the launcher, the CMake package and the search for the demo scene rely on it.
set(private lib/hashlight)
set(documents share/doc/hashlight)
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)

set(programs hashlight)
if(HASHLIGHT_VIEWER)
  list(APPEND programs hashlight-headless)
  install(FILES ${templates}/hashlight.desktop DESTINATION share/applications)
  install(FILES ${templates}/hashlight.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()
hashlight_install_with_libraries(${private} ${programs})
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

# The manual.
install(FILES README.md DESTINATION ${documents})
install(DIRECTORY docs DESTINATION ${documents})
hashlight_install_notices(${documents}/notices)
