# landsift::maps, the front end for C++ programs. It is here and not in libgeo because it brings the GPU back end.
add_library(maps SHARED maps.cpp)
target_include_directories(maps PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/libgeo> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(maps PUBLIC cxx_std_20)
target_compile_options(maps PRIVATE ${LANDSIFT_QUICK_TO_COMPILE})
target_link_libraries(maps PRIVATE geo_gpu geo_commands)
# Or it would export its CUDA runtime, which could take the place of the program's own.
target_link_options(maps PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(maps PROPERTIES OUTPUT_NAME landsift-maps SOVERSION 1)

install(TARGETS maps EXPORT landsift)
install(FILES ${PROJECT_SOURCE_DIR}/libgeo/geo/api/maps.hpp ${PROJECT_SOURCE_DIR}/libgeo/geo/api/run.hpp
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/geo/api)
