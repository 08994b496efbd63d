// A Generation holds the maps that `evolve` shows together, and records how they were bred.
#pragma once

#include <array>
#include <optional>

#include "app/evolve/figures.h"

namespace levelproof::evolve {

inline constexpr int maps_per_generation = 9;

// Indices of two maps of one generation.
using Picks = std::array<int, 2>;

enum class Origin : std::uint8_t { Random, Parent, Child, Novel, Kept };
enum class Picker : std::uint8_t { Designer, Taste, Mix };

inline constexpr std::array<std::string_view, 5> origin_names{"random", "parent", "child", "novel", "kept"};
inline constexpr std::array<std::string_view, 3> picker_names{"designer", "taste", "mix"};

struct Candidate {
  city::Genome genome;
  Origin origin = Origin::Random;
  Figures figures{};
  std::vector<std::string> warnings{};  // the messages of `balance`
};

struct Choice {
  Picker by = Picker::Designer;
  Picks picks{};
};

struct Generation {
  std::optional<Choice> choice{};  // of its parents, among the generation before; the first has none
  std::vector<Candidate> maps{};
  int evaluations = 0;  // maps that were measured for it
};

using History = std::vector<Generation>;

}  // namespace levelproof::evolve
