find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(ZLIB REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(nanoflann REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(gdal REQUIRED IMPORTED_TARGET gdal>=3.6 proj)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)

# Packets keep vectors in arrays and members, which SVE's sizeless types forbid; NEON serves those CPUs.
set_property(TARGET PkgConfig::hwy APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# Each folder is a library that sees only its own headers and those of the folders it links, so an include that
# points the wrong way does not compile.
function(geo_layer name)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/geo/${name})
  set(view ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${view}/geo)
  file(CREATE_LINK ${folder} ${view}/geo/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_library(geo_${name} STATIC ${sources})
    target_include_directories(geo_${name} PUBLIC ${view})
    target_link_libraries(geo_${name} ${ARGN})
    # Kernels are compiled alone: Highway includes such a file once for each instruction set, and their
    # speed should not depend on their neighbours.
    foreach(source IN LISTS sources)
      file(STRINGS ${source} dispatches REGEX HWY_TARGET_INCLUDE)
      if(dispatches OR source MATCHES "/geo/(search|image/cpu|learn/methods)/")
        set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
      endif()
    endforeach()
  else()
    add_library(geo_${name} INTERFACE)
    target_include_directories(geo_${name} INTERFACE ${view})
  endif()
endfunction()

geo_layer(core PUBLIC fmt::fmt PRIVATE PkgConfig::hwy TBB::tbb ICU::uc ZLIB::ZLIB)
geo_layer(math)
geo_layer(pipeline PUBLIC geo_core PRIVATE TBB::tbb)
geo_layer(catalogue PUBLIC geo_core)
geo_layer(scene PUBLIC geo_catalogue PRIVATE PkgConfig::hwy PkgConfig::muparser)
geo_layer(image PUBLIC geo_math geo_pipeline geo_scene PRIVATE PkgConfig::hwy)
geo_layer(search PUBLIC geo_core geo_math PRIVATE PkgConfig::hwy nanoflann::nanoflann)
geo_layer(samples PUBLIC geo_catalogue geo_math geo_pipeline)
geo_layer(learn PUBLIC geo_image geo_samples geo_search
  PRIVATE Boost::headers Eigen3::Eigen PkgConfig::hwy nlohmann_json::nlohmann_json ZLIB::ZLIB)
# The speed of the statistical methods otherwise varies by an eighth with where their loops happen to start.
target_compile_options(geo_learn PRIVATE -falign-loops=64)
geo_layer(engine PUBLIC geo_learn)
geo_layer(arrays PUBLIC geo_engine)
geo_layer(accuracy PUBLIC geo_pipeline)
geo_layer(io PUBLIC geo_pipeline geo_scene
  PRIVATE PkgConfig::deflate PkgConfig::gdal nlohmann_json::nlohmann_json TIFF::TIFF ZLIB::ZLIB)
geo_layer(report PUBLIC geo_accuracy geo_learn nlohmann_json::nlohmann_json PRIVATE geo_io PkgConfig::cairo)
geo_layer(jobs PUBLIC geo_engine geo_io geo_report)
target_compile_definitions(geo_jobs PRIVATE LANDSIFT_VERSION="${PROJECT_VERSION}")
# Jobs only wire stages together, and reports only lay out text, so they are compiled for a short build.
target_compile_options(geo_jobs PRIVATE ${LANDSIFT_QUICK_TO_COMPILE})
target_compile_options(geo_report PRIVATE ${LANDSIFT_QUICK_TO_COMPILE})

# landsift::geo, which needs no GDAL. It exports only what classifier.hpp declares. tools/library has landsift::maps.
add_library(geo SHARED geo/api/classifier.cpp)
target_include_directories(geo PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(geo PUBLIC cxx_std_20)
target_link_libraries(geo PRIVATE geo_arrays)
set_target_properties(geo PROPERTIES OUTPUT_NAME landsift SOVERSION 1)
install(TARGETS geo EXPORT landsift)
install(FILES geo/api/classifier.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/geo/api)
install(EXPORT landsift NAMESPACE landsift:: FILE landsift-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/landsift)
