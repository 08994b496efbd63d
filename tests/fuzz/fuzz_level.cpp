// Loads each input as a level whose extension LEVELPROOF_FUZZ_FORMAT gives. Anything but an InputError is a fault.
#include <cstdlib>
#include <fstream>
#include <random>

#include "level/level.h"

namespace {

namespace fs = std::filesystem;

constexpr std::string_view sidecar_format = "levelproof.toml";

struct Workbench {
  fs::path folder = fs::temp_directory_path() / ("levelproof-fuzz-" + std::to_string(std::random_device()()));
  fs::path input;
  fs::path level;

  Workbench() {
    const char* given = std::getenv("LEVELPROOF_FUZZ_FORMAT");  // NOLINT(concurrency-mt-unsafe): there is one thread.
    const std::string format = given == nullptr ? "glb" : given;
    fs::create_directories(folder);
    input = folder / ("level." + format);
    level = format == sidecar_format ? folder / "level.obj" : input;
    std::ofstream(level) << "o Gate\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n";
  }
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;
  ~Workbench() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const Workbench bench;
  std::ofstream(bench.input, std::ios::binary).write(data, static_cast<std::streamsize>(size));
  try {
    static_cast<void>(levelproof::load_level(bench.level));
  } catch (const levelproof::InputError&) {
    return 0;
  }
  return 0;
}
