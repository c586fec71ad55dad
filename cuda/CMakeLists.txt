if(LANDSIFT_CUDA)
  find_program(LANDSIFT_NVCC nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
  if(LANDSIFT_NVCC AND NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${LANDSIFT_NVCC})
  endif()
endif()

set(view ${CMAKE_CURRENT_BINARY_DIR}/view)
file(MAKE_DIRECTORY ${view})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/cuda SYMBOLIC)

if(LANDSIFT_CUDA AND CMAKE_CUDA_COMPILER)
  # Machine code for Ampere, Ada and Hopper; the driver compiles the PTX for any other GPU from Turing on.
  set(CMAKE_CUDA_ARCHITECTURES "75-virtual;80-real;90-real" CACHE STRING "GPUs to compile for")
  enable_language(CUDA)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
    message(FATAL_ERROR "landsift needs CUDA 12 or later; -DLANDSIFT_CUDA=OFF builds it for the CPU only")
  endif()
  if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # CMake knows this flag only from 3.25.2 on
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  file(GLOB sources CONFIGURE_DEPENDS *.cu)
  # nvcc cannot compile fmt 9 as C++20, so whatever words an error is in runtime.cpp.
  add_library(geo_gpu STATIC ${sources} runtime.cpp)
  set_target_properties(geo_gpu PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  target_compile_options(geo_gpu PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${LANDSIFT_WERROR}>>:-Werror=all-warnings>")
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(geo_gpu PRIVATE CUDA::cudart_static)
else()
  message(STATUS "landsift: this build is CPU-only; for the GPU, put nvcc of CUDA 12 or later on the PATH")
  add_library(geo_gpu STATIC absent.cpp)
endif()
target_include_directories(geo_gpu PUBLIC ${view})
target_link_libraries(geo_gpu PUBLIC geo_learn)
