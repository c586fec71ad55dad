find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(landsift ${sources})
target_include_directories(landsift PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(landsift PRIVATE geo_gpu geo_resident Boost::program_options)
# This code only reads options and prints, so it is compiled for a short build.
target_compile_options(landsift PRIVATE ${LANDSIFT_QUICK_TO_COMPILE})
