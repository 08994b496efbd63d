# Batches: `run`, `merge` and `diff`. They belong to the program, and the tests link them too.
find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
find_package(SQLiteCpp REQUIRED)

file(GLOB_RECURSE batch_sources CONFIGURE_DEPENDS reports/batch/*.cpp app/batch/*.cpp)
add_library(levelproof_batch STATIC ${batch_sources})
target_include_directories(levelproof_batch PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(levelproof_batch PRIVATE LEVELPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(levelproof_batch
  PRIVATE Boost::filesystem fmt::fmt nlohmann_json::nlohmann_json SQLiteCpp Threads::Threads tomlplusplus::tomlplusplus
          ${CMAKE_DL_LIBS})
target_link_libraries(levelproof_program PRIVATE levelproof_batch)

# What summary.html is made of. reports/batch/summary/html.cpp includes the results.
set(batch_page_folder ${PROJECT_SOURCE_DIR}/reports/batch/summary/web)
set(shared_modules colours.js dom.js format.js shapes.js unpack.js widgets.js)
list(TRANSFORM shared_modules PREPEND ${PROJECT_SOURCE_DIR}/reports/page/web/)
levelproof_embed_modules(levelproof_batch batch_page_script ${batch_page_folder} ${shared_modules})
levelproof_embed(levelproof_batch batch_page_form ${batch_page_folder}/summary.html)
levelproof_embed(levelproof_batch batch_page_style ${batch_page_folder}/summary.css)
