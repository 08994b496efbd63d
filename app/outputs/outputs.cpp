#include "app/outputs/outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <regex>

#include "app/files.h"
#include "core/text.h"
#include "level/input_error.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view stale_ending = ".stale";
constexpr std::size_t opening_bytes = 1024;

enum class FileOwner : std::uint8_t { Nobody, Levelproof, User };  // an absent or empty file is nobody's

struct OutputEntry {
  fs::path path;
  const OutputFile* file;
  bool is_stale;
  FileOwner owner;
};

FileOwner owner_of(const fs::path& path, const Signature& signature) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(path, ignored))) return FileOwner::Nobody;
  if (!fs::is_regular_file(path, ignored)) return FileOwner::User;
  if (fs::is_empty(path, ignored)) return FileOwner::Nobody;
  std::string opening(opening_bytes, '\0');
  opening.resize(std::ifstream(path, std::ios::binary).read(opening.data(), std::ssize(opening)).gcount());
  const std::regex pattern(signature.opening.begin(), signature.opening.end());
  const auto bytes = [&] { return read_bytes(path); };
  const bool is_ours = std::regex_search(opening, pattern, std::regex_constants::match_continuous) &&
                       (signature.phrase.empty() ||
                        with_error_context(path.string(), bytes).find(signature.phrase) != std::string::npos);
  return is_ours ? FileOwner::Levelproof : FileOwner::User;
}

// A single file need not exist. Numbered ones are those that do, as they are or set aside.
std::vector<std::string> names_in(const fs::path& folder, const OutputFile& file) {
  if (file.after_number.empty()) return {file.name};
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    std::string name = entry.path().filename().string();
    if (name.ends_with(stale_ending)) name.resize(name.size() - stale_ending.size());
    const std::size_t end = name.find_first_not_of("0123456789", file.name.size());
    if (name.starts_with(file.name) && end > file.name.size() && end < name.size() &&
        name.substr(end) == file.after_number)
      names.push_back(name);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

// Each verdict file is followed by its stale copy.
std::vector<OutputEntry> entries_of(const Outputs& outputs) {
  std::vector<OutputEntry> entries;
  for (const OutputFile& file : outputs.files) {
    const auto add = [&](const std::string& name, bool is_stale) {
      entries.push_back({outputs.folder / name, &file, is_stale, owner_of(outputs.folder / name, file.signature)});
    };
    for (const std::string& name : names_in(outputs.folder, file)) {
      add(name, false);
      if (outputs.are_verdicts) add(name + std::string(stale_ending), true);
    }
  }
  const auto is_surely_ours = [](const OutputEntry& entry) {
    return entry.owner == FileOwner::Levelproof && !entry.file->signature.is_weak;
  };
  if (std::ranges::any_of(entries, is_surely_ours)) return entries;
  for (OutputEntry& entry : entries) {
    if (entry.owner == FileOwner::Levelproof) entry.owner = FileOwner::User;
  }
  return entries;
}

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

// Paths are compared as well, since an input such as a new history need not exist yet.
bool is_input(const Outputs& outputs, const fs::path& file) {
  const bool exists = path_exists(file);
  return std::ranges::any_of(outputs.inputs, [&](const fs::path& input) {
    std::error_code ignored;
    return (exists && fs::equivalent(input, file, ignored)) ||
           (input.filename() == file.filename() && resolved(input) == resolved(file));
  });
}

bool is_removable(const Outputs& outputs, const OutputEntry& entry) {
  return entry.owner == FileOwner::Levelproof && !is_input(outputs, entry.path);
}

void refuse_inputs_within(const fs::path& folder, const std::vector<fs::path>& inputs) {
  if (!path_exists(folder)) return;
  const fs::path whole = resolved(folder);
  for (const fs::path& input : inputs) {
    if (std::ranges::mismatch(whole, resolved(input)).in1 != whole.end()) continue;
    throw InputError(
        fmt::format("{}: it would be removed with the batch that it is in; choose another --out", input.string()));
  }
}

}  // namespace

bool Outputs::set_aside() const {
  if (!are_verdicts) return false;
  const std::vector<OutputEntry> entries = entries_of(*this);
  bool has_any = false;
  for (std::size_t i = 0; i < entries.size(); i += 2) {
    const OutputEntry& stale = entries[i + 1];
    if (!is_removable(*this, entries[i]) || (stale.owner != FileOwner::Nobody && !is_removable(*this, stale))) continue;
    move_entry(entries[i].path, stale.path);
    has_any = true;
  }
  return has_any;
}

void Outputs::require_replaceable() const {
  for (const OutputEntry& entry : entries_of(*this)) {
    if (!entry.file->is_written) continue;
    if (is_input(*this, entry.path)) {
      throw InputError(
          fmt::format("{}: the command would replace its own input; copy it elsewhere, or give another --out",
                      entry.path.string()));
    }
    if (entry.owner == FileOwner::User) {
      throw InputError(fmt::format(
          "{}: it is not from levelproof, so it is not replaced; move it, or give another --out", entry.path.string()));
    }
  }
  for (const std::string& name : cleared_folders) refuse_inputs_within(folder / name, inputs);
}

void Outputs::remove_stale() const {
  if (!are_verdicts) return;
  for (const OutputEntry& entry : entries_of(*this)) {
    if (entry.is_stale && is_removable(*this, entry)) remove_entry(entry.path);
  }
}

}  // namespace levelproof
