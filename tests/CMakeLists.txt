find_package(GTest REQUIRED)
include(GoogleTest)

# The benchmarks use these too.
add_library(levelproof_scenes OBJECT support/bullet_referee.cpp support/full_cast.cpp support/rough_room.cpp
                                     support/scene_builder.cpp)
target_link_libraries(levelproof_scenes PUBLIC levelproof_hot PkgConfig::bullet)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(levelproof_tests ${test_sources} support/checking.cpp)
set_target_properties(levelproof_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(levelproof_tests PRIVATE
  ${levelproof_core} levelproof_app levelproof_scenes GTest::gmock_main nlohmann_json::nlohmann_json)
target_compile_definitions(levelproof_tests PRIVATE
  LEVELPROOF_SHARED="${PROJECT_SOURCE_DIR}/../shared" LEVELPROOF_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_precompile_headers(levelproof_tests PRIVATE ../cmake/precompiled.h ../scenarios/check.h <gmock/gmock.h>)
target_compile_options(levelproof_tests PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)
gtest_discover_tests(levelproof_tests DISCOVERY_MODE PRE_TEST)

# These run the program as a user does. Those that need the shared levels beside the checkout skip without them.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS program/*_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME program.${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(program.${name} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT "LEVELPROOF=$<TARGET_FILE:levelproof_program>;LEVELPROOF_CMAKE=${CMAKE_COMMAND}"
    ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_prepend:${CMAKE_CURRENT_SOURCE_DIR}/program/support)
endforeach()

# It runs `./dev build`, on every core, and so tests neither this build nor its sanitizers.
set_tests_properties(program.install_test PROPERTIES LABELS unsanitized RUN_SERIAL ON TIMEOUT 3600)

# These open the program's pages in a headless Chromium. `./dev test` installs what they need.
file(GLOB scripts CONFIGURE_DEPENDS browser/*_test.mjs)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME browser.${name} COMMAND node ${script})
  set_tests_properties(browser.${name} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT "LEVELPROOF=$<TARGET_FILE:levelproof_program>")
endforeach()

# install_test.py and jolt_test.py build the examples against an installed copy. This target gives the linter its flags.
file(GLOB example_sources ../examples/*/*.cpp)
add_library(levelproof_example OBJECT EXCLUDE_FROM_ALL ${example_sources})
target_link_libraries(levelproof_example PRIVATE levelproof::levelproof)
target_include_directories(levelproof_example SYSTEM PRIVATE $ENV{LEVELPROOF_JOLT}/include)
set_tests_properties(program.jolt_test PROPERTIES LABELS unsanitized)

# `./dev fuzz` builds this with Clang. In any other build, the target only gives the linter its flags.
if(LEVELPROOF_FUZZ)
  file(GLOB_RECURSE level_sources CONFIGURE_DEPENDS ../core/*.cpp ../level/*.cpp ../formats/*.cpp)
  add_executable(levelproof_fuzz fuzz/fuzz_level.cpp ${level_sources})
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS LINK_LIBRARIES)
    get_target_property(value levelproof_hot ${property})
    set_property(TARGET levelproof_fuzz PROPERTY ${property} ${value})
  endforeach()
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(levelproof_fuzz PRIVATE ${sanitizers} -O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  target_link_options(levelproof_fuzz PRIVATE ${sanitizers})
else()
  add_library(levelproof_fuzz OBJECT EXCLUDE_FROM_ALL fuzz/fuzz_level.cpp)
  target_link_libraries(levelproof_fuzz PRIVATE levelproof::levelproof)
endif()
