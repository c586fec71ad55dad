# The extension module, for the Python that builds the wheel, or else the first on the PATH.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

Python_add_library(landsift-python MODULE WITH_SOABI extension/buffers.cpp extension/module.cpp)
target_link_libraries(landsift-python PRIVATE geo_arrays geo_gpu pybind11::headers)
target_compile_options(landsift-python PRIVATE ${LANDSIFT_QUICK_TO_COMPILE})
# Or it would export its CUDA runtime, which could take the place of CuPy's or PyTorch's.
target_link_options(landsift-python PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS landsift-python DESTINATION landsift COMPONENT wheel EXCLUDE_FROM_ALL)

# With links to its sources, the package can be imported from the folder `python` of the build.
set(package ${PROJECT_BINARY_DIR}/python/landsift)
set_target_properties(landsift-python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/landsift landsift/*.py)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/landsift/${source} ${package}/${source} SYMBOLIC)
endforeach()
