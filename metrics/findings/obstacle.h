// Measures the obstacle that stops a body, along a route that a more capable body took past it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "agents/reach/model.h"
#include "metrics/finding.h"

namespace levelproof {

enum class Limit : std::uint8_t { Width, Headroom, Ledge, Slope, Gap, Drop };

inline constexpr std::array all_limits{Limit::Width, Limit::Headroom, Limit::Ledge,
                                       Limit::Slope, Limit::Gap,      Limit::Drop};

struct Obstacle {
  Limit limit;
  Vec3 position;
  double measured;
  double needed;

  // Above 1 where it stops the body: the factor by which the limit must be eased.
  [[nodiscard]] double excess() const;
  // How much the body has to spare; negative where it is stopped.
  [[nodiscard]] double margin() const;
};

// The body with one limit eased by a factor above 1.
[[nodiscard]] Body eased(Body body, Limit limit, double factor);

// The parts of a run that the model's body is not known to manage: after the run last leaves `known`, from each
// component to the next.
[[nodiscard]] std::vector<std::span<const BodyState>> doubtful_stretches(std::span<const BodyState> states,
                                                                         const ReachModel& model,
                                                                         const ComponentSet& known);

// The hardest obstacle of one kind on a stretch that `controller` travelled, against the limits of `body`.
[[nodiscard]] std::optional<Obstacle> measure(Limit limit, const CharacterController& controller,
                                              std::span<const BodyState> stretch, const Body& body);

// With a sentence such as "the opening at (6.2, 0, 3) is 0.50 m wide, player needs 0.60 m".
[[nodiscard]] Cause cause_of(const Obstacle& obstacle, const Frame& frame, std::string_view body_name);

}  // namespace levelproof
