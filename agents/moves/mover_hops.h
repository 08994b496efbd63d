// Plans when and where a body should hop on and off a mover. The plans are only proposals, the likeliest first.
#pragma once

#include <map>

#include "agents/moves/envelope.h"
#include "agents/reach/model.h"

namespace levelproof {

[[nodiscard]] Envelope envelope_from(const Body& body, const MovingSolid& mover);

// Points on the mover where the body might stand, as they lie in the level's file.
[[nodiscard]] std::vector<Vec3> deck_of(const MovingSolid& mover, const Body& body);

struct MoverHop {
  double effort;  // m, about
  int tick;       // of the mover's round, at which the body lands on it or leaves it
  int spot;       // on the deck
  int other;      // the node at the other end, or the spot on the other mover's deck

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison that this defaults to.
  friend auto operator<=>(const MoverHop&, const MoverHop&) = default;
};

enum class HopWay : std::uint8_t { On, Off };

// The hops between the mover and each component or target near it that has no node before `first_node`.
[[nodiscard]] std::vector<std::vector<MoverHop>> hops_of(const ReachModel& model, const MovingSolid& mover,
                                                         std::span<const Vec3> deck, HopWay way, int first_node);

// The hops from one mover to another, over as many rounds as it takes them to come back into step, or a few.
[[nodiscard]] std::vector<MoverHop> hops_between(const Body& body, const MovingSolid& from,
                                                 std::span<const Vec3> from_deck, const MovingSolid& to,
                                                 std::span<const Vec3> to_deck);

// Where the feet should go to stand on the node, or to touch its target.
[[nodiscard]] Vec3 feet_for(const ReachModel& model, int node);

// How long a hop between these points takes, about.
[[nodiscard]] int ticks_to_hop(const Body& body, const Vec3& from, const Vec3& to);

}  // namespace levelproof
