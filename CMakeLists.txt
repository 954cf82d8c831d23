cmake_minimum_required(VERSION 3.22)
project(Hashlight VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Turns photos into neural radiance fields")

option(HASHLIGHT_CUDA "Build the CUDA backend if a CUDA compiler is found" ON)
option(HASHLIGHT_VIEWER "Build the window" ON)
option(HASHLIGHT_PYTHON "Build the Python module if pybind11 is found" ON)
option(HASHLIGHT_TESTS "Build the tests" ON)
option(HASHLIGHT_WERROR "Treat warnings as errors" OFF)
option(HASHLIGHT_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(HASHLIGHT_FUZZ "Build libFuzzer's programs, sanitized; needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # So that the library can go into a shared one.

include(cmake/cuda.cmake)
include(cmake/layers.cmake)
include(cmake/sanitizers.cmake)

# Each folder may include only from those above it.
set(HASHLIGHT_LIBRARY_LAYERS
  core math device image camera scene reconstruct render train mesh nerf splats path_tracer extract
  asset video page session)
foreach(layer ${HASHLIGHT_LIBRARY_LAYERS})
  add_subdirectory(src/${layer})
endforeach()
add_subdirectory(src/web)
if(HASHLIGHT_VIEWER)
  add_subdirectory(src/viewer)
endif()
if(NOT SKBUILD)  # pip builds only the module.
  add_subdirectory(src/cli)
endif()
# Sanitized code cannot be loaded into a Python that is not.
if(HASHLIGHT_PYTHON AND NOT HASHLIGHT_SANITIZE AND NOT HASHLIGHT_FUZZ)
  add_subdirectory(src/python)
endif()

include(cmake/carry.cmake)
if(SKBUILD)
  include(cmake/wheel.cmake)
else()
  include(cmake/install.cmake)
  include(cmake/packages.cmake)
endif()

if(HASHLIGHT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
