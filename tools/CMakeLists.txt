add_subdirectory(cli)

# The wheel holds only the program.
if(SKBUILD)
  install(TARGETS landsift RUNTIME DESTINATION landsift/bin COMPONENT wheel)
  return()
endif()
install(TARGETS landsift)
add_subdirectory(library)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(made ${CMAKE_CURRENT_BINARY_DIR})
function(generate kind file)
  add_custom_command(OUTPUT ${file} DEPENDS landsift generate.py
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${kind} $<TARGET_FILE:landsift> > ${file})
endfunction()
generate(man ${made}/landsift.1)
generate(completion ${made}/landsift.bash)
generate(qgis ${made}/landsift_qgis/commands.json)

file(GLOB plugin_sources CONFIGURE_DEPENDS qgis/landsift_qgis/*.py)
configure_file(qgis/landsift_qgis/metadata.txt landsift_qgis/metadata.txt @ONLY)
set(plugin ${PROJECT_BINARY_DIR}/landsift-qgis.zip)
add_custom_command(OUTPUT ${plugin} DEPENDS ${plugin_sources} ${made}/landsift_qgis/commands.json ${made}/landsift_qgis/metadata.txt
  COMMAND ${CMAKE_COMMAND} -E copy ${plugin_sources} ${PROJECT_SOURCE_DIR}/LICENSE landsift_qgis
  COMMAND ${CMAKE_COMMAND} -E tar cf ${plugin} --format=zip landsift_qgis)
add_custom_target(landsift-companions ALL DEPENDS ${made}/landsift.1 ${made}/landsift.bash ${plugin})

install(FILES ${made}/landsift.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/landsift.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME landsift)
install(FILES ${plugin} qgis/map_and_assess.py DESTINATION ${CMAKE_INSTALL_DATADIR}/landsift)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The landsift developers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
