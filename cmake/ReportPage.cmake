# What report.html is made of. reports/page_assets.cpp includes the results.
set(page_folder ${PROJECT_SOURCE_DIR}/reports/page)

# The page's Content-Security-Policy lets only scripts with these hashes run.
function(levelproof_embed_script name text)
  string(HEX "${text}" digits)
  string(SHA256 hash "${text}")
  levelproof_embed_hex(levelproof_core page_${name} "${digits}")
  levelproof_embed_hex(levelproof_core page_${name}_sha256 "${hash}")
endfunction()

# The modules become one, with main.js last, so no bundler is needed. Their top-level names must therefore differ, and
# only main.js may use another's as it loads.
file(GLOB page_modules CONFIGURE_DEPENDS ${page_folder}/*.js)
list(REMOVE_ITEM page_modules ${page_folder}/main.js)
list(APPEND page_modules ${page_folder}/main.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_modules} ${THREE_JS})
set(page_script "")
foreach(module IN LISTS page_modules)
  file(READ ${module} text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "\n${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND page_script "${text}")
endforeach()
levelproof_embed_script(script "${page_script}")

file(READ ${THREE_JS} text)
levelproof_embed_script(three "${text}")
levelproof_embed(levelproof_core page_three_licence ${page_folder}/three-licence.txt)
levelproof_embed(levelproof_core page_form ${page_folder}/page.html)
levelproof_embed(levelproof_core page_style ${page_folder}/page.css)

target_link_libraries(levelproof_core PRIVATE ZLIB::ZLIB)
