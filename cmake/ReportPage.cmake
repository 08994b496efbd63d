# What report.html is made of. reports/page/assets.cpp includes the results.
set(page_folder ${PROJECT_SOURCE_DIR}/reports/page/web)

# The page's Content-Security-Policy lets only scripts with these hashes run.
function(levelproof_embed_script target name text)
  string(HEX "${text}" digits)
  string(SHA256 hash "${text}")
  levelproof_embed_hex(${target} ${name} "${digits}")
  levelproof_embed_hex(${target} ${name}_sha256 "${hash}")
endfunction()

# The modules of a folder, after any others that are given, become one with main.js last, so no bundler is needed. Their
# top-level names must therefore differ, and only main.js may use another's as it loads.
function(levelproof_embed_modules target name folder)
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS ${folder}/*.js)
  list(REMOVE_ITEM modules ${folder}/main.js)
  set(script "")
  foreach(module IN LISTS ARGN modules ITEMS ${folder}/main.js)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${module})
    file(READ ${module} text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "\n${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND script "${text}")
  endforeach()
  levelproof_embed_script(${target} ${name} "${script}")
endfunction()

levelproof_embed_modules(levelproof_core page_script ${page_folder})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${THREE_JS})
file(READ ${THREE_JS} text)
levelproof_embed_script(levelproof_core page_three "${text}")
levelproof_embed(levelproof_core page_three_licence ${page_folder}/three-licence.txt)
levelproof_embed(levelproof_core page_form ${page_folder}/page.html)
levelproof_embed(levelproof_core page_style ${page_folder}/page.css)

target_link_libraries(levelproof_core PRIVATE ZLIB::ZLIB)
