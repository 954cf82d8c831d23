cmake_minimum_required(VERSION 3.22)
project(TrainAndRender LANGUAGES CXX)

find_package(Hashlight 0.1 REQUIRED)
add_executable(train_and_render main.cpp)
target_link_libraries(train_and_render PRIVATE Hashlight::hashlight)
