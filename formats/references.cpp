#include "formats/references.h"

#include <fmt/core.h>

#include <charconv>

#include "core/text.h"
#include "formats/image_size.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_bytes_quoted = 200;
constexpr std::string_view unread_images_note =
    "images that are named by a URL or an absolute path were not opened, so their sizes are unknown; "
    "import.allow_absolute_paths = true allows such paths";

struct ReferenceTarget {
  fs::path file{};
  std::string_view objection{};  // empty if it may be followed
};

[[noreturn]] void refuse(std::string_view name, std::string_view why) {
  throw InputError(fmt::format("it refers to '{}', which is {}", printable(name.substr(0, max_bytes_quoted)), why));
}

bool has_drive(std::string_view path) { return path.size() > 1 && path[1] == ':'; }

// A scheme has at least two letters, which tells it from a drive.
bool has_scheme(const std::string& path) {
  const std::string lower = lower_case(path);
  const std::size_t end = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-");
  return lower.find("://") != std::string::npos || (end != std::string::npos && end > 1 && lower[end] == ':');
}

// A `file:` URL of this machine is a path. One that names a host stays a URL.
std::string without_file_scheme(const std::string& path) {
  for (const std::string_view scheme : {"file://localhost/", "file:///", "file:/"}) {
    if (!lower_case(path).starts_with(scheme) || path[scheme.size()] == '/') continue;
    const std::string rest = path_in_uri(path.substr(scheme.size()));
    return has_drive(rest) ? rest : '/' + rest;
  }
  return path;
}

// Windows takes these for devices in any folder and with any extension. A level must mean the same everywhere.
bool is_windows_device(const std::string& path) {
  if (path.starts_with("//./")) return true;
  std::string stem = lower_case(path.substr(path.find_last_of('/') + 1));
  stem.erase(std::min(stem.find_first_of(".:"), stem.size()));
  stem.erase(stem.find_last_not_of(' ') + 1);
  const bool is_port =
      stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] >= '1' && stem[3] <= '9';
  constexpr std::array<std::string_view, 6> names{"con", "prn", "aux", "nul", "conin$", "conout$"};
  return is_port || std::ranges::find(names, stem) != names.end();
}

// `../../../../etc/passwd` is an absolute path by another spelling. A sibling folder may well lie in the root.
bool climbs_to_the_root(const fs::path& folder, const fs::path& name) {
  const fs::path plain = name.lexically_normal();
  const auto climbs = std::count(plain.begin(), plain.end(), "..");
  if (climbs < 2) return false;
  std::error_code ignored;
  const fs::path start = fs::absolute(folder / ".", ignored).lexically_normal().relative_path();
  return climbs >= std::count_if(start.begin(), start.end(), [](const fs::path& part) { return !part.empty(); });
}

ReferenceTarget target_of(const fs::path& from, std::string_view name, const ImportRules& rules) {
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  path = without_file_scheme(path);
  if (path.find('\0') != std::string::npos) return {.objection = "no file's name"};
  if (is_windows_device(path)) refuse(name, "a device on Windows");
  if (has_scheme(path)) return {.objection = "a URL"};

  const fs::path given = std::u8string(path.begin(), path.end());
  ReferenceTarget target{from.parent_path() / given};
  const bool is_absolute = path.starts_with('/') || has_drive(path) || climbs_to_the_root(from.parent_path(), given);
  if (is_absolute && !rules.allow_absolute_paths)
    target.objection = "an absolute path; to allow that, set import.allow_absolute_paths = true";
  // Even querying a path on a network share would connect to that machine.
  const bool is_forbidden_share = path.starts_with("//") && !rules.allow_absolute_paths;
  std::error_code ignored;
  if (!is_forbidden_share && fs::is_other(target.file, ignored)) refuse(name, "a device or a pipe");
  return target;
}

}  // namespace

fs::path referenced_file(const fs::path& from, std::string_view name, const ImportRules& rules) {
  const ReferenceTarget target = target_of(from, name, rules);
  if (!target.objection.empty()) refuse(name, target.objection);
  return target.file;
}

std::optional<fs::path> optional_file(const fs::path& from, std::string_view name, const ImportRules& rules) {
  const ReferenceTarget target = target_of(from, name, rules);
  return target.objection.empty() ? std::optional(target.file) : std::nullopt;
}

Image referenced_image(const LevelSource& source, std::string_view name, Scene& scene) {
  if (const std::optional<fs::path> file = optional_file(source.file, name, source.rules))
    return image_in(std::string(name), *file);
  if (std::ranges::find(scene.notes, unread_images_note) == scene.notes.end())
    scene.notes.emplace_back(unread_images_note);
  return {std::string(name)};
}

std::string bytes_or_nothing(const std::filesystem::path& file) {
  std::error_code ignored;
  try {
    return std::filesystem::is_regular_file(file, ignored) ? read_bytes(file) : "";
  } catch (const InputError&) {
    return "";
  }
}

std::string path_in_uri(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned byte = 0;
    const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                           std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ptr == &uri[i + 2] + 1;
    path += is_escape ? static_cast<char>(byte) : uri[i];
    if (is_escape) i += 2;
  }
  return path;
}

}  // namespace levelproof
