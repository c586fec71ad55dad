find_package(PkgConfig REQUIRED)
find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
pkg_check_modules(test_gdal REQUIRED IMPORTED_TARGET gdal)

set(CMAKE_UNITY_BUILD OFF)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(landsift-tests ${unit_sources})
target_link_libraries(landsift-tests PRIVATE geo_gpu geo_jobs maps GTest::gtest_main ZLIB::ZLIB PkgConfig::test_gdal)
target_compile_options(landsift-tests PRIVATE -O1)
add_test(NAME unit COMMAND landsift-tests --gtest_brief=1)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(landsift-bench ${bench_sources})
target_link_libraries(landsift-bench PRIVATE geo_gpu geo_engine geo_io geo_pipeline benchmark::benchmark Boost::program_options
  PkgConfig::test_gdal)
if(LANDSIFT_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_compile_definitions(landsift-bench PRIVATE LANDSIFT_HAS_CUDA)
  target_link_libraries(landsift-bench PRIVATE CUDA::cudart_static)
endif()
