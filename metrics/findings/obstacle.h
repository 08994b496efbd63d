// Measures the obstacle that stops a body, along a route that a more capable body took past it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "agents/reach/model.h"
#include "metrics/finding.h"

namespace levelproof {

// What a body can be stopped by. These answer to its radius, height, step or jump_height, max_slope, speed,
// max_drop and health.
enum class Limit : std::uint8_t { Width, Headroom, Ledge, Slope, Gap, Drop, Exposure };

inline constexpr std::array all_limits{Limit::Width, Limit::Headroom, Limit::Ledge,   Limit::Slope,
                                       Limit::Gap,   Limit::Drop,     Limit::Exposure};

struct Obstacle {
  Limit limit;
  Vec3 position;
  double measured;  // the obstacle's size: m, or degrees for a slope
  double needed;    // the body's limit, which is a minimum for Width and Headroom, and else a maximum
  // Points on the solids that make it: the two sides of an opening or a gap, or else one point twice.
  std::optional<std::array<Vec3, 2>> contacts{};
  // The water or the ladder that a ledge is measured from. With no contacts, it is what lies too high.
  const Medium* medium = nullptr;
  std::vector<std::string> things{};  // the movers or the hurt volume that make it
  std::string means{};       // the moves that the limit takes in besides one jump, such as "two jumps and a dash"
  bool ends_in_air = false;  // a ledge that is only the height at which the run touched its target

  // Above 1 where it stops the body: the factor by which the limit must be relaxed.
  [[nodiscard]] double overrun_ratio() const;
  // How much the body has to spare; negative where it is stopped.
  [[nodiscard]] double margin() const;
};

// The body with one limit relaxed by a factor above 1.
[[nodiscard]] Body with_relaxed_limit(Body body, Limit limit, double factor);

// Takes the run from where it last leaves the `known` components, and splits it wherever it passes into another. The
// model's body is not proven to manage these parts.
[[nodiscard]] std::vector<std::span<const BodyState>> unproven_stretches(std::span<const BodyState> states,
                                                                         const ReachModel& model,
                                                                         const ComponentSet& known);

// The hardest obstacle of one kind on a stretch that the more capable `controller` travelled, against the blocked
// `body`.
[[nodiscard]] std::optional<Obstacle> measure(Limit limit, const CharacterController& controller,
                                              std::span<const BodyState> stretch, const Body& body);

// Turns it into a Cause that names its objects, with a description such as "the opening at (6.2, 0, 3), between pillar
// and wall, is 0.50 m wide, player needs 0.60 m".
[[nodiscard]] Cause cause_of(const Obstacle& obstacle, const Level& level, std::string_view body_name);

}  // namespace levelproof
