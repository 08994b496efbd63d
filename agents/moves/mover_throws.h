// Times a run into a jump pad or a teleporter so that its throw ends on a mover.
#pragma once

#include "agents/character/input_driver.h"

namespace levelproof {

// The inputs take the body from where it stands into the launcher, and `spot` is on the mover's deck. Returns whether
// the body is then aboard.
bool throw_aboard(InputDriver& driver, std::span<const Input> inputs, int mover, const Vec3& spot);

}  // namespace levelproof
