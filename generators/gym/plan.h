// Decides which obstacles a gym has, and their sizes. A bay is the group of lanes for one kind of obstacle.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "generators/generator.h"

namespace levelproof::gym {

enum class ObstacleKind : std::uint8_t { Step, Door, Headroom, Ledge, Slope, Gap, Chimney, LowHazard, Perch };

using Sizes = std::vector<double>;
using Settings = std::array<std::string_view, 2>;

struct ObstacleRule {
  ObstacleKind kind;
  std::string_view name;
  const char* rule;
  const char* meaning;
  double least;
  double most;
  Sizes (*usual)(const Body&);
  double (*limit)(const Body&);  // the hardest size that the body passes
  Settings settings;             // the body's keys that set that limit, the likeliest first
  bool is_for_move = false;

  [[nodiscard]] bool is_larger_easier() const {
    return kind == ObstacleKind::Door || kind == ObstacleKind::Headroom || kind == ObstacleKind::LowHazard;
  }
};

inline constexpr double wall_m = 0.25;

// The width of the passage across a run-up's lane. With one wall, it is all the ground before the gap.
inline double perch_length(const Body& body) { return 2 * body.radius + 0.2; }

struct Bay {
  ObstacleKind kind;
  std::string_view name;
  std::vector<double> sizes;  // m, or degrees for a slope; one for each lane, smallest first
  bool is_for_move = false;   // it tests a move that only some bodies have
};

[[nodiscard]] std::span<const ObstacleRule> obstacle_rules();
[[nodiscard]] std::vector<RuleSpec> rule_specs();

// Returns the bays that have at least one lane. Throws InputError.
[[nodiscard]] std::vector<Bay> plan_bays(const Rules& rules, const Body& body);

}  // namespace levelproof::gym
