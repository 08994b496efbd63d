cmake_minimum_required(VERSION 3.16)
project(levelproof_example LANGUAGES CXX)

find_package(levelproof REQUIRED)
add_executable(example main.cpp)
target_link_libraries(example PRIVATE levelproof::levelproof)
