cmake_minimum_required(VERSION 3.22)
project(one-pixel CXX)

find_package(landsift REQUIRED)
add_executable(one-pixel one_pixel.cpp)
target_link_libraries(one-pixel PRIVATE landsift::geo)
