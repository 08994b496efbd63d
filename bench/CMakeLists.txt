find_package(benchmark REQUIRED)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(levelproof_bench ${bench_sources})
set_target_properties(levelproof_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(levelproof_bench PRIVATE ${levelproof_core} levelproof_scenes benchmark::benchmark embree)

add_executable(levelproof_navmesh_query navmesh/query.cpp)
set_target_properties(levelproof_navmesh_query PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(levelproof_navmesh_query PRIVATE ${levelproof_core})

add_executable(levelproof_bare_bake navmesh/bare_bake.cpp)
set_target_properties(levelproof_bare_bake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(levelproof_bare_bake PRIVATE ${levelproof_core} recast_detour)

add_executable(levelproof_linked_query navmesh/linked_query.cpp)
set_target_properties(levelproof_linked_query PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(levelproof_linked_query PRIVATE ${levelproof_core} recast_detour nlohmann_json::nlohmann_json)
