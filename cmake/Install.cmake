# The installed library is shared, so that its users need none of our dependencies' headers.
# The target cannot be called `levelproof`: to Ninja, that is the program's file.
add_library(levelproof_library SHARED)
add_library(levelproof::levelproof ALIAS levelproof_library)
target_link_libraries(levelproof_library PRIVATE ${levelproof_core})
target_compile_features(levelproof_library PUBLIC cxx_std_20)
target_include_directories(levelproof_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/levelproof>)
set_target_properties(levelproof_library PROPERTIES
  OUTPUT_NAME levelproof
  EXPORT_NAME levelproof
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  WINDOWS_EXPORT_ALL_SYMBOLS ON)

# Everything in these headers is kept in every later release. docs/library.md lists them.
set(public_headers
  level/controller.h level/geometry.h level/input_error.h level/level.h level/profile.h level/room_graph.h
  level/room_index.h metrics/finding.h metrics/recording.h scenarios/balance.h scenarios/check.h scenarios/layers.h
  scenarios/report.h reports/report_json.h)
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH layer)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/levelproof/${layer})
  string(APPEND public_includes "#include \"${header}\"\n")
endforeach()
file(CONFIGURE OUTPUT include/levelproof/levelproof.h
     CONTENT "// All of levelproof's public interface.\n#pragma once\n\n${public_includes}")
install(FILES ${PROJECT_BINARY_DIR}/include/levelproof/levelproof.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/levelproof)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/levelproof)
write_basic_package_version_file(levelproofConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS levelproof_program)
install(FILES reports/report.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/levelproof)
install(TARGETS levelproof_library EXPORT levelproof)
install(EXPORT levelproof NAMESPACE levelproof:: FILE levelproofConfig.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/levelproofConfigVersion.cmake DESTINATION ${package_dir})
