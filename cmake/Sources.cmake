# Compiles whole layers quickly. docs/development.md says what each measure saves.

# levelproof_add_objects(TARGET [COLD] FOLDERS folder... [EXCLUDE regex])
# Makes an object library of every source under the folders, at any depth. The sources of one folder are compiled as one
# file, after a precompiled header. COLD code, on which a run spends little time, is optimised less.
function(levelproof_add_objects target)
  cmake_parse_arguments(PARSE_ARGV 1 arg COLD EXCLUDE FOLDERS)
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${arg_FOLDERS})
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(REPLACE / _ group ${folder})
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()

  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON UNITY_BUILD ${LEVELPROOF_UNITY} UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC fmt::fmt OpenMP::OpenMP_CXX
                                  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
  if(arg_COLD AND NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    target_precompile_headers(${target} PRIVATE <nlohmann/json.hpp>)
  endif()
endfunction()
