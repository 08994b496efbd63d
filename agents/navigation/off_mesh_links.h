// The moves that a chart leaves out: drops, jumps, links, and doorways that lie between the points of its lattice.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "agents/character/controller.h"
#include "agents/navigation/nav_grid.h"

namespace levelproof {

enum class LeapKind : std::uint8_t { Walk, Jump, Link };

// The walker has made it. It goes from its spot to `via`, jumps there if it is a jump, and steers for `aim`.
struct Leap {
  int from = -1;
  LeapKind kind = LeapKind::Walk;
  Vec3 via{};
  Vec3 aim{};
  BodyState landing{};
  double length = 0;  // m
  int to = -1;        // the spot by the landing, once it is charted
};

struct LeapProgress {
  int ticks = 0;
  double way_left = infinity;  // m, when it was last on its feet
  bool has_left = false;
};

// Nothing once the leap is over, for better or worse.
[[nodiscard]] std::optional<Input> next_input(const Leap& leap, Walker& walker, const BodyState& state,
                                              LeapProgress& progress);

// `edges` are spots, each with the direction in which the chart ends.
[[nodiscard]] std::vector<Leap> find_leaps(const Walker& walker, const Chart& chart,
                                           std::span<const std::pair<int, Vec3>> edges, int threads);

// The nearest spot that the body walks to from there, or -1.
[[nodiscard]] int spot_by(Walker& walker, const Chart& chart, const BodyState& state);

}  // namespace levelproof
