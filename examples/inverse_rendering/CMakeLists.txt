cmake_minimum_required(VERSION 3.22)
project(InverseRendering LANGUAGES CXX)

find_package(Hashlight 0.1 REQUIRED)
add_executable(inverse_rendering main.cpp)
target_link_libraries(inverse_rendering PRIVATE Hashlight::hashlight)
