#include "level/references.h"

#include <fmt/core.h>

#include "level/import_rules.h"
#include "level/text.h"

namespace levelproof {

std::filesystem::path referenced_file(const std::filesystem::path& from, std::string_view name,
                                      const ImportRules& rules) {
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("it refers to '{}', which is {}", printable(name), why));
  };
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  if (path.find("://") != std::string::npos) refuse("a URL");
  const bool is_absolute = path.starts_with('/') || (path.size() > 1 && path[1] == ':');
  if (is_absolute && !rules.allow_absolute_paths)
    refuse("an absolute path; to allow that, set import.allow_absolute_paths = true");
  std::filesystem::path file = from.parent_path() / std::u8string(path.begin(), path.end());
  std::error_code ignored;
  if (std::filesystem::is_other(file, ignored)) refuse("a device or a pipe");
  return file;
}

}  // namespace levelproof
