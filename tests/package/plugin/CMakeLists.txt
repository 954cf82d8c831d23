# The installed library inside a shared object, as in a Python module or another program's plug-in.
cmake_minimum_required(VERSION 3.22)
project(Plugin LANGUAGES CXX)

find_package(Hashlight 0.1 REQUIRED)
add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE Hashlight::hashlight)
target_link_options(plugin PRIVATE LINKER:--no-undefined LINKER:-z,text)
add_executable(host host.cpp)
target_link_libraries(host PRIVATE plugin)
