// Saves an evolution in a folder, as evolution.json and one file for each generation.
#pragma once

#include <filesystem>

#include "app/evolve/generation.h"
#include "reports/json/json_values.h"

namespace levelproof::evolve {

// What the command line said when the evolution began. It holds for as long as the folder is used.
struct Terms {
  std::string seed{};
  std::string profile{};
  std::vector<std::string> settings{};  // KEY=VALUE
  std::vector<std::string> without{};   // agents
};

// Every function throws an InputError that names the file.
class Store {
 public:
  explicit Store(std::filesystem::path folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // Nothing if the folder holds no evolution yet.
  [[nodiscard]] const std::optional<Terms>& terms() const { return terms_; }
  // It grows with every change, also with an undo.
  [[nodiscard]] int revision() const { return revision_; }
  [[nodiscard]] History load(int sections) const;

  void begin(Terms terms, const Generation& first);
  // A generation's file is whole before evolution.json counts it, so a run may be killed at any moment.
  void append(const Generation& generation);
  // The whole evolution is first copied to `undone/N`, which opens like any other.
  void keep_first(int count);

 private:
  [[nodiscard]] std::filesystem::path index_file() const { return folder_ / "evolution.json"; }
  [[nodiscard]] std::filesystem::path generation_file(int index) const;
  void refuse_foreign_change() const;
  void copy_to_undone() const;
  void write_index(int count);

  std::filesystem::path folder_;
  std::string index_text_;  // as last read or written
  std::optional<Terms> terms_;
  int count_ = 0;
  int revision_ = 0;
};

// Maps are numbered from 1 wherever a person sees them. Throws InputError.
[[nodiscard]] Picks picks_of(const Json& numbers);
[[nodiscard]] Json json_of(const Choice& choice);
// Without its genome.
[[nodiscard]] Json json_of(const Candidate& map);

}  // namespace levelproof::evolve
