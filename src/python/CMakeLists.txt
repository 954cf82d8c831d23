# The extension hashlight._core. With the files of python/, it makes the package in build/python.

# Debian's pybind11, NumPy and pytest are for the system's Python. pip names its own.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
if(SKBUILD)
  set(needed REQUIRED)
endif()
find_package(Python 3.10 ${needed} COMPONENTS Interpreter Development.Module)
set(PYBIND11_NOPYTHON ON)  # Only its headers are used.
find_package(pybind11 2.9 CONFIG ${needed})
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h ${needed})
if(NOT Python_FOUND OR NOT pybind11_FOUND OR NOT DLPACK_INCLUDE_DIR)
  message(STATUS "The headers of Python, pybind11 or DLPack are missing: building no Python module")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/hashlight)
Python_add_library(hashlight_python MODULE WITH_SOABI)
hashlight_sources(hashlight_python)
hashlight_view(view python)
target_include_directories(hashlight_python PRIVATE ${view})
target_include_directories(hashlight_python SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(hashlight_python PRIVATE hashlight_web pybind11::headers)
target_compile_definitions(hashlight_python PRIVATE HASHLIGHT_VERSION="${PROJECT_VERSION}")
# The time goes into the engines; optimising more would only slow the build.
target_compile_options(hashlight_python PRIVATE
  $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
# The process may hold another CUDA runtime, such as PyTorch's, so ours stays private.
target_link_options(hashlight_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(hashlight_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)

add_custom_target(hashlight_python_files
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/python/hashlight ${package})
add_dependencies(hashlight_python hashlight_python_files)
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/data/demo ${package}/demo SYMBOLIC)
