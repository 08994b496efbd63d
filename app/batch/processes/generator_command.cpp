#include "app/batch/processes/generator_command.h"

#include <fmt/core.h>

#include <fstream>

#include "app/batch/processes/arguments.h"
#include "app/batch/seeds.h"
#include "core/text.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view single_stem = "level";
constexpr std::size_t sniffed_bytes = 65536;
constexpr std::array<std::string_view, 6> shell_operators{"|", "&&", ";", ">", "<", "2>"};

std::string extension_by_content(const fs::path& file) {
  std::string start(sniffed_bytes, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(start.data(), std::ssize(start));
  start.resize(static_cast<std::size_t>(stream.gcount()));
  if (start.starts_with("glTF")) return ".glb";
  const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == std::string::npos) return ".glb";
  if (start[first] == '{') return ".gltf";
  const std::string lines = '\n' + start.substr(first);
  return lines.find("\nv ") != std::string::npos || lines.find("\nv\t") != std::string::npos ? ".obj" : ".glb";
}

bool follows(const std::string& seed, const std::string& before) {
  const std::optional<std::int64_t> number = whole_number(seed);
  const std::optional<std::int64_t> earlier = whole_number(before);
  return number && earlier && *number > *earlier && *number - 1 == *earlier;
}

}  // namespace

GeneratorCommand::GeneratorCommand(const std::string& text)
    : words_(with_error_context("--gen-cmd", [&] { return split_command(text); })) {
  const auto has = [&](const char* placeholder) { return text.find(placeholder) != std::string::npos; };
  takes_range_ = has("{first}") || has("{last}");
  const bool is_whole = takes_range_
                            ? has("{first}") && has("{last}") && has("{dir}") && !has("{seed}") && !has("{out}")
                            : has("{seed}") && (has("{out}") || has("{dir}"));
  if (!is_whole)
    throw InputError("--gen-cmd needs {seed} and {out}; or, to make many levels at a start, {first}, {last} and {dir}");
}

void GeneratorCommand::require_fit_for(const std::vector<std::string>& seeds) const {
  for (const std::string& word : words_) {
    if (std::ranges::any_of(shell_operators, [&](std::string_view mark) { return word.starts_with(mark); }))
      fmt::print(stderr, "levelproof: warning: --gen-cmd has no shell, so '{}' is passed on as an argument\n", word);
  }
  for (const std::string& seed : seeds) {
    if (takes_range_ && !whole_number(seed))
      throw InputError(
          fmt::format("--gen-cmd with {{first}} and {{last}} needs whole numbers as seeds, not '{}'", seed));
  }
}

std::vector<std::string> GeneratorCommand::arguments(const std::string& first, const std::string& last,
                                                     const fs::path& folder) const {
  const std::map<std::string, std::string> values{{"seed", first},
                                                  {"first", first},
                                                  {"last", last},
                                                  {"dir", folder.string()},
                                                  {"out", (folder / single_stem).string() + ".glb"}};
  std::vector<std::string> arguments;
  arguments.reserve(words_.size());
  for (const std::string& word : words_) arguments.push_back(filled_in(word, values));
  return arguments;
}

std::string GeneratorCommand::stem_for(const std::string& seed) const {
  return takes_range_ ? seed : std::string(single_stem);
}

fs::path GeneratorCommand::level_in(const fs::path& folder, const std::string& seed) const {
  return level_written_in(folder, stem_for(seed));
}

fs::path level_written_in(const fs::path& folder, const std::string& stem) {
  std::error_code error;
  for (const char* ending : {".glb", ".gltf", ".obj", ".glb.glb", ".glb.gltf", ".glb.obj"}) {
    fs::path file = folder / (stem + ending);
    if (!fs::is_regular_file(file, error)) continue;
    if (file.extension() != ".glb") return file;
    fs::path named_right = fs::path(file).replace_extension(extension_by_content(file));
    fs::rename(file, named_right, error);
    return error ? file : named_right;
  }
  return {};
}

std::vector<std::vector<int>> ranges_among(const std::vector<std::string>& seeds, const std::vector<int>& levels,
                                           int longest) {
  std::vector<std::vector<int>> ranges;
  for (const int level : levels) {
    if (ranges.empty() || std::ssize(ranges.back()) == longest || !follows(seeds[level], seeds[ranges.back().back()]))
      ranges.emplace_back();
    ranges.back().push_back(level);
  }
  return ranges;
}

std::vector<std::vector<int>> ranges_to_retry(const std::vector<int>& levels, int written) {
  const auto count = static_cast<int>(levels.size());
  // No files, or all of them, give no hint, and halving then finds the seed in the fewest starts.
  const std::vector<int> cuts = written == 0 || written == count
                                    ? std::vector{0, count / 2, count}
                                    : std::vector{written - 1, written, written + 1, count};
  std::vector<std::vector<int>> ranges;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    if (cuts[i] > cuts[i - 1]) ranges.emplace_back(levels.begin() + cuts[i - 1], levels.begin() + cuts[i]);
  }
  return ranges;
}

}  // namespace levelproof
