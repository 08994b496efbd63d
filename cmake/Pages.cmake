# Builds the three pages into the program: report.html, a batch's summary.html, and the page of `evolve`.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS reports/*.js app/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})

# Joins a module and all that it imports into one script, and sets `variable` to the path of that.
function(levelproof_bundle variable module)
  set(bundle ${PROJECT_BINARY_DIR}/bundles/${variable}.js)
  execute_process(COMMAND ${ESBUILD} ${module} --bundle --format=esm --log-level=warning --outfile=${bundle}
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} ${bundle} PARENT_SCOPE)
endfunction()

set(report ${PROJECT_SOURCE_DIR}/reports/page/web)
levelproof_bundle(report_script ${report}/main.js)
levelproof_embed_page(report_page html ${report}/page.html style ${report}/page.css script ${report_script}
                      three ${THREE_JS} three_licence ${report}/three-licence.txt)

set(summary ${PROJECT_SOURCE_DIR}/reports/batch/summary/web)
levelproof_bundle(summary_script ${summary}/main.js)
levelproof_embed_page(summary_page html ${summary}/summary.html report_style ${report}/page.css
                      style ${summary}/summary.css script ${summary_script})

set(evolve ${PROJECT_SOURCE_DIR}/app/evolve/web)
levelproof_bundle(evolve_script ${evolve}/evolve.js)
levelproof_embed_page(evolve_page html ${evolve}/evolve.html style ${evolve}/evolve.css script ${evolve_script})
