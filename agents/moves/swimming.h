// Steers a body through water and along ladders, for the reach solver's proofs.
#pragma once

#include "agents/reach/flood.h"

namespace levelproof {

// Follows the points of a path to the last one that is afloat. Returns whether the body is then held up.
bool swim_along(InputDriver& driver, const SpaceGrid& grid, std::span<const Waypoint> points);

enum class ExitStyle : std::uint8_t { Straight, AtItsHeight, LeapAndBrake, LeapFar };

inline constexpr std::array exit_styles{ExitStyle::Straight, ExitStyle::AtItsHeight, ExitStyle::LeapAndBrake,
                                        ExitStyle::LeapFar};

// Steers from water or a ladder towards the aim, a position of the feet, until the body stands.
void go_ashore(InputDriver& driver, const Vec3& aim, ExitStyle style);

}  // namespace levelproof
