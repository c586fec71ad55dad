cmake_minimum_required(VERSION 3.22)
project(landsift VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Land-cover maps from multiband scenes")

option(LANDSIFT_CUDA "Build the GPU back end if nvcc is found" ON)
option(LANDSIFT_LOCAL_GPU "Compile only for the GPU of this machine, which is quicker" OFF)
option(LANDSIFT_PYTHON "Build the extension module of the Python package" OFF)
option(LANDSIFT_TESTS "Build the tests and the benchmark" OFF)
option(LANDSIFT_WERROR "Treat warnings as errors" OFF)

# Most of a build would go on reading the same headers again. The tests run on such a build too, since in it a file's
# private names can hide others.
option(CMAKE_UNITY_BUILD "Compile the files of a library as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(GNUInstallDirs)

# A fused multiply-add rounds differently, and would make maps differ between devices.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-psabi>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${LANDSIFT_WERROR}>>:-Werror>")
# For code that does little work itself. The linker may give its copy of an inline function to the rest too, and -O1
# would keep the empty loop by which a Buffer leaves its elements uninitialised.
set(LANDSIFT_QUICK_TO_COMPILE -O2)
if(CMAKE_UNITY_BUILD)
  # g++ takes the included sources for headers, and would spend up to a fifth of its time collecting its garbage.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage;--param=ggc-min-heapsize=524288>")
endif()

add_subdirectory(libgeo)
add_subdirectory(cuda)
add_subdirectory(tools)
if(LANDSIFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)
