# The agents, the server and the page of `evolve`. They belong to the program, and the tests link the agents too.
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_package(Threads REQUIRED)

file(GLOB_RECURSE evolve_sources CONFIGURE_DEPENDS app/evolve/*.cpp)
add_library(levelproof_evolve STATIC ${evolve_sources})
target_include_directories(levelproof_evolve PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(levelproof_evolve
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PkgConfig::httplib Threads::Threads)
target_link_libraries(levelproof_program PRIVATE levelproof_evolve)

set(page ${PROJECT_SOURCE_DIR}/app/evolve/web)
levelproof_embed(levelproof_evolve evolve_html ${page}/evolve.html)
levelproof_embed(levelproof_evolve evolve_css ${page}/evolve.css)
levelproof_embed(levelproof_evolve evolve_js ${page}/evolve.js)
levelproof_embed(levelproof_evolve evolve_cards_js ${page}/cards.js)
