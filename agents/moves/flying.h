// Steers a flying body through an input driver.
#pragma once

#include <span>

#include "agents/character/input_driver.h"

namespace levelproof {

// The input that changes the body's velocity towards `wanted`, by at most `acceleration`. On the ground it takes off.
[[nodiscard]] Input flight_input(const BodyState& state, const Vec3& wanted, double acceleration);

// Brakes until it hangs still.
void hover(InputDriver& driver);

// Flies straight to the point, sliding along what it meets, and stops there. Returns false if it gets stuck or dies.
bool fly_to(InputDriver& driver, const Vec3& feet);

// Flies to the last point by way of the others, leaving out those that it can cut past.
bool fly_along(InputDriver& driver, std::span<const Vec3> points);

// Falls until the body stands, or the run ends.
void stop_flying(InputDriver& driver);

}  // namespace levelproof
