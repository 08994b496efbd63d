# Builds text files into the program. Each function writes a file in generated/, for one source to include.
include_directories(${PROJECT_BINARY_DIR}/generated)

# Sets `variable` to the file's text, and has CMake run again when that changes.
function(levelproof_read variable file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# Writes "built_in_FOLDER.inc" for each folder: the rows of a table, with the name and the text of each TOML file in it.
function(levelproof_embed_toml)
  foreach(folder IN LISTS ARGN)
    file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.toml)
    set(rows "")
    foreach(file IN LISTS files)
      cmake_path(GET file STEM name)
      levelproof_read(text ${file})
      string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT generated/built_in_${folder}.inc CONTENT "@rows@" @ONLY)
  endforeach()
endfunction()

# Writes "PAGE.inc". For each pair NAME FILE that follows, it defines the string views PAGE::NAME and PAGE::NAME_sha256.
# A page's Content-Security-Policy lets a script run only by that hash.
function(levelproof_embed_page page)
  set(code "#include <string_view>\nnamespace levelproof::${page} {\n")
  while(ARGN)
    list(POP_FRONT ARGN name file)
    levelproof_read(text ${file})
    string(SHA256 hash "${text}")
    string(REGEX REPLACE "(..)" "\\\\x\\1" hash ${hash})
    string(LENGTH "${text}" size)
    string(APPEND code "inline constexpr std::string_view ${name}{R\"embedded(${text})embedded\", ${size}};\n"
                       "inline constexpr std::string_view ${name}_sha256{\"${hash}\", 32};\n")
  endwhile()
  file(CONFIGURE OUTPUT generated/${page}.inc CONTENT "@code@}\n" @ONLY)
endfunction()
