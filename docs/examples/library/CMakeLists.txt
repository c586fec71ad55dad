cmake_minimum_required(VERSION 3.22)
project(landsift-examples CXX)

find_package(landsift REQUIRED)
find_package(Threads REQUIRED)

add_executable(map-scene map_scene.cpp)
target_link_libraries(map-scene PRIVATE landsift::maps)

add_executable(two-at-once two_at_once.cpp)
target_link_libraries(two-at-once PRIVATE landsift::maps Threads::Threads)

add_executable(one-pixel one_pixel.cpp)
target_link_libraries(one-pixel PRIVATE landsift::geo)
