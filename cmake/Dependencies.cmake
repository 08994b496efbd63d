# Finds the libraries, and gives each one a target.
find_package(PkgConfig REQUIRED)
set(OpenMP_RUNTIME_MSVC llvm)  # the default runtime has no tasks
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(Threads REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(embree REQUIRED)
find_package(ZLIB REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(formats REQUIRED IMPORTED_TARGET assimp libpng libzip libzstd)
pkg_check_modules(text REQUIRED IMPORTED_TARGET icu-uc pugixml)
find_library(CSV_LIBRARY csv REQUIRED)
# Debian's Draco exports the symbols of another version of tinygltf, so it must be linked after the true one.
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
set_property(TARGET TinyGLTF::TinyGLTF APPEND PROPERTY INTERFACE_LINK_LIBRARIES PkgConfig::draco)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

find_program(ESBUILD esbuild REQUIRED)
# three.js r111, for report.html: Debian's libjs-three, or else the copy that `npm ci` installs.
find_file(THREE_JS three.min.js PATHS /usr/share/javascript/three ${PROJECT_SOURCE_DIR}/node_modules/three/build
          NO_DEFAULT_PATH REQUIRED)

# Debian's Recast has no CMake or pkg-config file.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
find_library(DETOUR_CROWD_LIBRARY DetourCrowd REQUIRED)
add_library(recast_detour INTERFACE IMPORTED)
target_include_directories(recast_detour INTERFACE ${RECAST_INCLUDE_DIR})
target_link_libraries(recast_detour INTERFACE ${RECAST_LIBRARY} ${DETOUR_CROWD_LIBRARY} ${DETOUR_LIBRARY})
