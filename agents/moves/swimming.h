// Steering through water and along ladders.
#pragma once

#include "agents/reach/flood.h"

namespace levelproof {

// Follows the points of a way to the last one that is afloat. Returns whether the body is then held up.
bool swim_along(InputDriver& driver, const SpaceGrid& grid, std::span<const Waypoint> points);

enum class ExitStyle : std::uint8_t { Straight, AtItsHeight, LeapAndBrake, LeapFar };

inline constexpr std::array exit_styles{ExitStyle::Straight, ExitStyle::AtItsHeight, ExitStyle::LeapAndBrake,
                                        ExitStyle::LeapFar};

// From where it is held up, heads for the aim with its feet until it stands.
void go_ashore(InputDriver& driver, const Vec3& aim, ExitStyle style);

}  // namespace levelproof
