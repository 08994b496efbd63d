// Imports a Quake 3 map from a pk3, which is a zip archive. Only the chosen map is unpacked, and only into memory.
#include <fmt/format.h>
#include <zip.h>

#include <map>
#include <memory>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/importers.h"

namespace levelproof {
namespace {

// The largest of OpenArena's maps is under 30 MB.
constexpr ImportLimit packed_map_limit{512e6, "bytes in one packed map"};
constexpr std::size_t chunk_bytes = 1U << 20U;

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open_archive(const std::string& bytes) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  Archive archive(source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error), zip_discard);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive) return archive;
  zip_source_free(source);
  throw InputError(fmt::format("it is cut short, or is no zip archive ({})", cause));
}

// "q3dm1" for "maps/Q3DM1.bsp".
std::string map_name_of(std::string_view path) {
  std::string name = lower_case(path.substr(path.find_last_of("/\\") + 1));
  if (name.ends_with(".bsp")) name.resize(name.size() - 4);
  return name;
}

std::pair<std::string, zip_uint64_t> chosen_map(zip_t* archive, const std::string& wanted) {
  std::map<std::string, zip_uint64_t> maps;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
    const char* path = zip_get_name(archive, index, 0);
    if (path != nullptr && lower_case(path).ends_with(".bsp")) maps.emplace(map_name_of(path), index);
  }
  if (maps.empty()) throw InputError("it holds no .bsp map");
  const auto found = wanted.empty() && maps.size() == 1 ? maps.begin() : maps.find(map_name_of(wanted));
  if (found != maps.end()) return *found;
  std::vector<std::string> names;
  names.reserve(maps.size());
  for (const auto& entry : maps) names.push_back(printable(entry.first));
  throw InputError(
      fmt::format("{}; give --set import.map=NAME, with one of: {}",
                  wanted.empty() ? "it holds several maps" : fmt::format("it has no map '{}'", printable(wanted)),
                  fmt::join(names, ", ")));
}

// The size that the archive declares is checked first, and enforced while unpacking.
std::string unpacked(zip_t* archive, zip_uint64_t index) {
  zip_stat_t stated;
  zip_stat_init(&stated);
  zip_stat_index(archive, index, 0, &stated);
  require_within(packed_map_limit, static_cast<double>(stated.size));
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, index, 0), zip_fclose);
  if (!file) throw InputError(fmt::format("it cannot be unpacked ({})", zip_strerror(archive)));
  std::string bytes;
  std::string chunk(chunk_bytes, '\0');
  for (zip_int64_t count = 0; (count = zip_fread(file.get(), chunk.data(), chunk.size())) != 0;) {
    if (count < 0) throw InputError(fmt::format("it cannot be unpacked ({})", zip_file_strerror(file.get())));
    if (bytes.size() + count > stated.size) throw InputError("it unpacks to more than the archive says");
    bytes.append(chunk, 0, count);
    // Stop early if this is not a BSP; the caller then refuses it.
    if (!bytes.starts_with("IBSP")) break;
  }
  return bytes;
}

}  // namespace

Scene import_pk3(const LevelSource& source) {
  const Archive archive = open_archive(source.bytes);
  const std::pair<std::string, zip_uint64_t> map = chosen_map(archive.get(), source.rules.map);
  Scene scene = with_error_context(printable(map.first) + ".bsp", [&] {
    return import_bsp({source.file, unpacked(archive.get(), map.second), source.rules});
  });
  scene.notes.insert(scene.notes.begin(), fmt::format("the map is {}", map.first));
  return scene;
}

}  // namespace levelproof
