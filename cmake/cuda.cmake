# Enables CUDA if it is wanted and a compiler is found, and sets HASHLIGHT_WITH_CUDA.
set(HASHLIGHT_WITH_CUDA OFF)
if(NOT HASHLIGHT_CUDA)
  return()
endif()

find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No CUDA compiler found: building the CPU backend alone")
  return()
endif()
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE banner)
if(NOT banner MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
  message(WARNING "CUDA 12 or later is needed: building the CPU backend alone")
  return()
endif()

# Build for the GPUs that are here. Without one, build for Ampere, Ada and Hopper, and add PTX that
# the driver compiles for Turing and for later GPUs.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(architectures 75-virtual 80-real 86-real 89-real 90)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE present RESULT_VARIABLE failed ERROR_QUIET)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  if(NOT failed AND present MATCHES "^([0-9]+)\\.([0-9])")
    set(local ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    if(local GREATER_EQUAL 75 AND known MATCHES "sm_${local}\n")
      set(architectures ${local})
    endif()
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures to build for")
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)  # So the program starts without a driver.
enable_language(CUDA)
set(HASHLIGHT_WITH_CUDA ON)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # CMake knows this only from 3.25.2.

# hashlight_cuda_sources(TARGET file...)
function(hashlight_cuda_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  target_compile_definitions(${target} PRIVATE HASHLIGHT_WITH_CUDA)
  set(flags -lineinfo -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
    $<$<BOOL:${HASHLIGHT_WERROR}>:--Werror=all-warnings>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
endfunction()
