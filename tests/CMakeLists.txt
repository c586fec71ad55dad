find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(landsift-tests ${unit_sources})
target_link_libraries(landsift-tests PRIVATE geo_accuracy geo_cpu geo_gpu geo_io geo_pipeline GTest::gtest_main)
target_compile_options(landsift-tests PRIVATE -O1)
add_test(NAME unit COMMAND landsift-tests --gtest_brief=1)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(landsift-bench ${bench_sources})
target_link_libraries(landsift-bench PRIVATE geo_cpu geo_gpu geo_io geo_pipeline benchmark::benchmark Boost::program_options)
