// Finds and plays off-mesh links, the moves that a nav grid leaves out: drops, jumps, link markers, and doorways that
// lie between its lattice points.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "agents/character/controller.h"
#include "agents/navigation/nav_grid.h"

namespace levelproof {

enum class OffMeshLinkKind : std::uint8_t { Walk, Jump, Link };

// A proven move. The body goes from its node to `via`, jumps there if it is a jump, and steers for `aim`.
struct OffMeshLink {
  int from = -1;
  OffMeshLinkKind kind = OffMeshLinkKind::Walk;
  Vec3 via{};
  Vec3 aim{};
  BodyState landing{};
  double length = 0;              // m
  int to = -1;                    // the node by the landing, once the nav grid has one
  std::vector<BodyState> ride{};  // of a jump pad or a teleporter: the throw, tick by tick
};

struct LinkProgress {
  int ticks = 0;
  double way_left = infinity;  // m, when it was last on its feet
  bool has_left = false;
};

// The input for the next tick. Nothing once the link has ended, whether it succeeded or not.
[[nodiscard]] std::optional<Input> next_input(const OffMeshLink& link, CharacterController& controller,
                                              const BodyState& state, LinkProgress& progress);

// `borders` are nodes, each with the direction in which the nav grid ends.
[[nodiscard]] std::vector<OffMeshLink> find_off_mesh_links(const CharacterController& controller,
                                                           const NavGrid& nav_grid,
                                                           std::span<const std::pair<int, Vec3>> borders, int threads);

// The nearest node that the body walks to from there, or -1.
[[nodiscard]] int node_by(CharacterController& controller, const NavGrid& nav_grid, const BodyState& state);

}  // namespace levelproof
