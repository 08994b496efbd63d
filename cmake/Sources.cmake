# levelproof_add_objects(TARGET [COLD] FOLDERS folder... [INCLUDE regex] [EXCLUDE regex])
# Makes an object library of every source under the folders, at any depth. Those of one folder of a layer, with its
# subfolders, are compiled as one file. COLD code, on which a run spends little time, is optimised less.
function(levelproof_add_objects target)
  cmake_parse_arguments(PARSE_ARGV 1 arg COLD "INCLUDE;EXCLUDE" FOLDERS)
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${arg_FOLDERS})
  foreach(mode INCLUDE EXCLUDE)
    if(arg_${mode})
      list(FILTER sources ${mode} REGEX ${arg_${mode}})
    endif()
  endforeach()
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^[^/]+/([^/]+/)?" folder ${source})
    string(REPLACE / _ group ${folder})
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()

  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON UNITY_BUILD ${LEVELPROOF_UNITY} UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC fmt::fmt OpenMP::OpenMP_CXX
                                  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
  if(arg_COLD AND NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()
