cmake_minimum_required(VERSION 3.25)
project(levelproof VERSION 0.1.0 DESCRIPTION "A headless test bench for generated game levels" LANGUAGES CXX)

option(LEVELPROOF_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LEVELPROOF_FUZZ "Build the fuzzer of the level readers; needs Clang" OFF)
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
                      $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endif()
if(LEVELPROOF_SANITIZE)
  add_compile_options(-fsanitize=${LEVELPROOF_SANITIZE} -fno-sanitize-recover=all -O1 -g1 -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${LEVELPROOF_SANITIZE})
endif()

# The layers below app/. The program, the tests and the installed library all link these objects.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp level/*.cpp formats/*.cpp generators/*.cpp
     sim/*.cpp agents/*.cpp metrics/*.cpp scenarios/*.cpp reports/*.cpp)
list(FILTER core_sources EXCLUDE REGEX /reports/batch/)
add_library(levelproof_core OBJECT ${core_sources})
set_target_properties(levelproof_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(levelproof_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(levelproof_core PRIVATE TINYOBJLOADER_USE_DOUBLE)
target_link_libraries(levelproof_core
  PUBLIC fmt::fmt OpenMP::OpenMP_CXX
  PRIVATE Eigen3::Eigen embree nlohmann_json::nlohmann_json PkgConfig::bullet PkgConfig::cairo PkgConfig::stb
          meshoptimizer::meshoptimizer PkgConfig::formats recast_detour ZLIB::ZLIB
          TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader_double tomlplusplus::tomlplusplus)
include(cmake/Devices.cmake)
include(cmake/Embed.cmake)
include(cmake/ReportPage.cmake)

file(GLOB app_sources CONFIGURE_DEPENDS app/*.cpp app/commands/*.cpp app/options/*.cpp)
add_executable(levelproof_program ${app_sources})
set_target_properties(levelproof_program PROPERTIES OUTPUT_NAME levelproof)
target_compile_definitions(levelproof_program PRIVATE LEVELPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(levelproof_program PRIVATE levelproof_core CLI11::CLI11 nlohmann_json::nlohmann_json)

include(cmake/Evolve.cmake)
include(cmake/Batch.cmake)
include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()

if(LEVELPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
