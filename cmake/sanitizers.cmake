# Instruments all C++ code for HASHLIGHT_SANITIZE and HASHLIGHT_FUZZ. A report ends the program.
if(NOT HASHLIGHT_SANITIZE AND NOT HASHLIGHT_FUZZ)
  return()
endif()
if(HASHLIGHT_WITH_CUDA)
  message(FATAL_ERROR "The sanitizers check the CPU code alone: add -DHASHLIGHT_CUDA=OFF")
endif()

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
if(HASHLIGHT_FUZZ)
  list(APPEND sanitizers -fsanitize=fuzzer-no-link)
endif()
# The assertions catch an index that is past a vector's size but within its capacity.
add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
# With 32 bits of address randomisation, a relocatable program sometimes lands on the addresses that
# older sanitizers claim, and dies as it starts.
add_link_options(${sanitizers} -no-pie)

function(hashlight_tune_sanitized_targets)
  # Little time is spent in these, and instrumented code is slow to optimise.
  foreach(target hashlight_cli hashlight_viewer)
    if(TARGET ${target})
      target_compile_options(${target} PRIVATE -O0)
    endif()
  endforeach()
  target_compile_options(hashlight_core PRIVATE
    -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/cmake/sanitizer-exceptions.txt)
  # Dear ImGui's OpenGL loader indexes past the stated size of an array in a union.
  if(TARGET hashlight_imgui)
    target_compile_options(hashlight_imgui PRIVATE -fno-sanitize=bounds)
  endif()
endfunction()
cmake_language(DEFER CALL hashlight_tune_sanitized_targets)
