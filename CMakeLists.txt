cmake_minimum_required(VERSION 3.22)
project(Hashlight VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Turns photos into neural radiance fields")

option(HASHLIGHT_CUDA "Build the CUDA backend if a CUDA compiler is found" ON)
option(HASHLIGHT_VIEWER "Build the window" ON)
option(HASHLIGHT_TESTS "Build the tests" ON)
option(HASHLIGHT_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)

include(cmake/cuda.cmake)
include(cmake/layers.cmake)

# Each folder may include only from those above it.
add_subdirectory(src/core)
add_subdirectory(src/scene)
add_subdirectory(src/capture)
add_subdirectory(src/model)
add_subdirectory(src/backend)
add_subdirectory(src/testbed)
add_subdirectory(src/media)
add_subdirectory(src/geometry)
if(HASHLIGHT_VIEWER)
  add_subdirectory(src/viewer)
endif()
add_subdirectory(src/cli)

include(cmake/install.cmake)
include(cmake/packages.cmake)

if(HASHLIGHT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
