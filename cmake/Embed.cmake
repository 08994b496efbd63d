# Lets the sources of `target` include "NAME.inc", which lists the bytes of `file`, as for an array of unsigned char.
function(levelproof_embed target name file)
  set(output ${PROJECT_BINARY_DIR}/generated/${name}.inc)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  file(CONFIGURE OUTPUT ${output} CONTENT "@bytes@\n" @ONLY)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
