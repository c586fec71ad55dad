find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(landsift ${sources})
target_include_directories(landsift PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(landsift PRIVATE LANDSIFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(landsift PRIVATE geo_gpu geo_io geo_report Boost::program_options)
# This code only wires stages together, so it is compiled for a short build.
target_compile_options(landsift PRIVATE -O1)
