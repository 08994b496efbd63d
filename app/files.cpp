#include "app/files.h"

#include <fmt/core.h>

#include <fstream>

#include "level/input_error.h"

namespace levelproof {

namespace fs = std::filesystem;

bool path_exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError(fmt::format("{}: the folder cannot be made: {}", folder.string(), error.message()));
}

void remove_entry(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (error) throw InputError(fmt::format("{}: it cannot be removed: {}", path.string(), error.message()));
}

void move_entry(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error)
    throw InputError(fmt::format("{}: it cannot be moved to {}: {}", from.string(), to.string(), error.message()));
}

void write_with_folder(const std::filesystem::path& file, const std::string& bytes) {
  if (file.has_parent_path()) make_folder(file.parent_path());
  write_file(file, bytes);
}

void write_file(const fs::path& file, const std::string& bytes) {
  stream_file(file, [&](std::ostream& stream) { stream << bytes; });
}

void stream_file(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  const fs::path partial = file.string() + ".levelproof-part";
  std::ofstream stream(partial, std::ios::binary);
  write(stream);
  stream.close();
  std::error_code error(stream ? 0 : errno, std::generic_category());
  if (stream) fs::rename(partial, file, error);
  if (stream && !error) return;
  const std::string cause = error.message();
  fs::remove(partial, error);
  throw InputError(fmt::format("{}: the file cannot be written: {}", file.string(), cause));
}

}  // namespace levelproof
