cmake_minimum_required(VERSION 3.16)

# Jolt's headers must be read with the settings of the build that made its library.
set(CMAKE_BUILD_TYPE Distribution CACHE STRING "The build type of the Jolt library")
set(CMAKE_CXX_FLAGS_DISTRIBUTION -O2 CACHE STRING "Its flags")

project(levelproof_jolt_example LANGUAGES CXX)

find_package(levelproof REQUIRED)
find_package(Jolt REQUIRED)
add_executable(check_with_jolt main.cpp jolt_controller.cpp)
target_link_libraries(check_with_jolt PRIVATE levelproof::levelproof Jolt::Jolt)
