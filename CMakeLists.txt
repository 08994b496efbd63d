cmake_minimum_required(VERSION 3.25)
project(levelproof VERSION 0.2.0 DESCRIPTION "A headless test bench for generated game levels" LANGUAGES CXX)

option(LEVELPROOF_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LEVELPROOF_ASSERTIONS "Check our invariants, and the indices of standard containers" OFF)
option(LEVELPROOF_FUZZ "Build the fuzzer of the level readers; needs Clang" OFF)
option(LEVELPROOF_UNITY "Compile the sources of each folder as one file" ON)
option(LEVELPROOF_WERROR "Treat warnings as errors" OFF)
set(LEVELPROOF_SANITIZE "" CACHE STRING "What to give -fsanitize=, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LEVELPROOF_WERROR})

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

if(MSVC)
  add_compile_options(/W4 /fp:precise /utf-8)
else()
  # Fused multiply-adds would make results depend on the processor.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno
                      $<$<CXX_COMPILER_ID:Clang>:-Wno-overlength-strings>)
  # By default g++ collects its garbage from 128 MB on, which is a fifth of the time that a folder takes to compile.
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition;--param=ggc-min-heapsize=786432>")
endif()
if(LEVELPROOF_ASSERTIONS OR LEVELPROOF_SANITIZE)
  # With its own assertions on, fmt 9 gives g++ 12 a false warning.
  add_compile_options(-UNDEBUG -D_GLIBCXX_ASSERTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)
endif()
if(LEVELPROOF_SANITIZE)
  add_compile_options(-fsanitize=${LEVELPROOF_SANITIZE} -fno-sanitize-recover=all -O1 -g1 -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LEVELPROOF_SANITIZE})
endif()

include(cmake/Sources.cmake)
include(cmake/Embed.cmake)

# A profile of `check` shows these folders, and no other above 1%. Only they are fully optimised. They are linked first,
# so that their copy of an inline function is the one that is kept.
string(JOIN | hot ^core/ ^level/[^/]+$ ^level/mesh/ ^level/rooms/ ^formats/obj/ ^generators/recipes/ ^sim/ ^agents/
       ^metrics/costs/ ^scenarios/geometry/ ^reports/images/)
set(layers core level formats generators sim agents metrics scenarios reports)
levelproof_add_objects(levelproof_hot FOLDERS ${layers} INCLUDE ${hot})
levelproof_add_objects(levelproof_cold COLD FOLDERS ${layers} EXCLUDE "${hot}|^reports/batch/")
set(common_headers cmake/precompiled.h core/text.h level/profile.h)
target_precompile_headers(levelproof_hot PRIVATE ${common_headers})
target_precompile_headers(levelproof_cold PRIVATE ${common_headers} <nlohmann/json.hpp>)
# A whole folder is large enough to use up g++'s budget for inlining, which would cost the sweeps 2% of their speed.
target_compile_options(levelproof_hot PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
levelproof_embed_toml(devices profiles recipes)

# The program, the tests and the installed library all link these objects.
set(levelproof_core levelproof_hot levelproof_cold)

# The commands, with batches and `evolve`. The tests link them too, but they are no part of the installed library.
levelproof_add_objects(levelproof_app COLD FOLDERS app reports/batch EXCLUDE ^app/main)
target_precompile_headers(levelproof_app REUSE_FROM levelproof_cold)
target_compile_definitions(levelproof_app PRIVATE LEVELPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(levelproof_app PRIVATE
  Boost::filesystem CLI11::CLI11 PkgConfig::httplib SQLiteCpp Threads::Threads ${CMAKE_DL_LIBS})
foreach(target ${levelproof_core} levelproof_app)
  target_compile_definitions(${target} PRIVATE TINYOBJLOADER_USE_DOUBLE)
  target_link_libraries(${target} PRIVATE
    Eigen3::Eigen embree meshoptimizer::meshoptimizer PkgConfig::bullet PkgConfig::cairo PkgConfig::formats PkgConfig::stb
    PkgConfig::text ${CSV_LIBRARY} recast_detour TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader_double ZLIB::ZLIB)
endforeach()
include(cmake/Pages.cmake)

add_executable(levelproof_program app/main.cpp)
set_target_properties(levelproof_program PROPERTIES OUTPUT_NAME levelproof)
target_link_libraries(levelproof_program PRIVATE ${levelproof_core} levelproof_app)

include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()

if(LEVELPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
