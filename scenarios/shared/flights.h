// Flies the player along its tour, for the `camera` and `creatures` checks.
#pragma once

#include "scenarios/shared/tour.h"

namespace levelproof {

// The state at each tick of one flight, from where the player stood.
struct Overflight {
  std::vector<BodyState> states;
  std::size_t descent;  // index of the state where the landing began; the last, if it found nowhere to land

  [[nodiscard]] bool has_landed() const { return states.back().is_standing(); }
};

// How far the feet are above the floor in level flight, where no ceiling keeps them lower.
[[nodiscard]] double flight_lift_of(const Body& body);

// The player takes off every few seconds of the tour, follows it at its altitude, and lands. None unless it flies.
[[nodiscard]] std::vector<Overflight> fly_over(Workspace& workspace, const Tour& tour);

}  // namespace levelproof
