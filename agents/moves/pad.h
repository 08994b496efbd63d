// Jump pads and teleporters, which are called launchers. A throw depends on where the body enters, so a move runs
// unbroken from the ground before the launcher to where it lands or what it touches.
#pragma once

#include "agents/character/input_driver.h"

namespace levelproof {

inline constexpr int fan_bearings = 8;

// From the tick in which a launcher acts until the body stands, steering to one of the bearings, or not at all for -1.
void ride_towards(InputDriver& driver, int bearing);

}  // namespace levelproof
