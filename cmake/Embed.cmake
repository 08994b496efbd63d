function(levelproof_embed_hex target name digits)
  set(output ${PROJECT_BINARY_DIR}/generated/${name}.inc)
  # Spelling out a large file takes seconds, so it is not done again for the same bytes.
  string(SHA256 hash "${digits}")
  if(NOT EXISTS ${output} OR NOT "${hash}" STREQUAL "${LEVELPROOF_EMBEDDED_${name}}")
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    file(CONFIGURE OUTPUT ${output} CONTENT "@bytes@\n" @ONLY)
    set(LEVELPROOF_EMBEDDED_${name} ${hash} CACHE INTERNAL "")
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# Lets the sources of `target` include "NAME.inc", which lists the bytes of `file`, as for an array of unsigned char.
function(levelproof_embed target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} digits HEX)
  levelproof_embed_hex(${target} ${name} "${digits}")
endfunction()
