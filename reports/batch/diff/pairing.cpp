#include "reports/batch/diff/pairing.h"

#include "core/text.h"

namespace levelproof {
namespace {

// A report of gen:KIND:SEED pairs with a batch's SEED, if the batch would check that seed under the same name.
std::string name_in(const OutcomeSource& other, const OutcomeSource& source, const std::string& name) {
  if (!source.is_report) return name;
  if (other.is_report && !other.names.empty()) return other.names.front();
  const std::size_t colon = name.starts_with("gen:") ? name.find(':', 4) : std::string::npos;
  if (colon == std::string::npos || !other.command) return name;
  const std::string seed = name.substr(colon + 1);
  const bool is_there = std::ranges::find(other.names, seed) != other.names.end();
  return is_there && other.command(seed).find(name.substr(0, colon + 1)) != std::string::npos ? seed : name;
}

// The parts of a file's path, with its own name first. A seed has no extension, and gets none.
std::vector<std::string_view> parts_from_end(const std::string& name) {
  std::vector<std::string_view> parts = split(name, "/\\");
  std::erase(parts, ".");
  std::ranges::reverse(parts);
  if (!parts.empty() && parts.front().find('.') == std::string_view::npos) parts.clear();
  return parts;
}

struct UnpairedFile {
  std::size_t side;  // 0 for old, 1 for new
  int index;
  std::vector<std::string_view> parts;
};

// The files share the last `depth` parts of their paths. Those that share more are paired first, and then the rest, if
// there is just one on each side. Returns those that are left.
std::vector<UnpairedFile> pair_by_ending(std::vector<UnpairedFile> files, std::size_t depth,
                                         std::vector<int>& partners) {
  if (files.size() < 2) return files;
  std::map<std::string_view, std::vector<UnpairedFile>> by_part;
  std::vector<UnpairedFile> left;
  for (UnpairedFile& file : files)
    (depth < file.parts.size() ? by_part[file.parts[depth]] : left).push_back(std::move(file));
  for (auto& entry : by_part)
    std::ranges::move(pair_by_ending(std::move(entry.second), depth + 1, partners), std::back_inserter(left));
  if (depth == 0 || left.size() != 2 || left[0].side == left[1].side) return left;
  partners[left[left[0].side].index] = left[left[1].side].index;
  return {};
}

}  // namespace

std::vector<int> partners_of(const OutcomeSource& before, const OutcomeSource& after) {
  std::map<std::string, int> unpaired;
  for (int i = 0; i < std::ssize(after.names); ++i)
    unpaired[before.is_report ? after.names[i] : name_in(before, after, after.names[i])] = i;
  std::vector<int> partners(before.names.size(), -1);
  std::vector<UnpairedFile> files;
  const auto add_file = [&](std::size_t side, int index, const std::string& name) {
    if (std::vector<std::string_view> parts = parts_from_end(name); !parts.empty())
      files.push_back({side, index, std::move(parts)});
  };
  for (int i = 0; i < std::ssize(before.names); ++i) {
    if (const auto found = unpaired.extract(name_in(after, before, before.names[i]))) {
      partners[i] = found.mapped();
    } else {
      add_file(0, i, before.names[i]);
    }
  }
  for (const auto& entry : unpaired) add_file(1, entry.second, after.names[entry.second]);
  pair_by_ending(std::move(files), 0, partners);
  return partners;
}

}  // namespace levelproof
