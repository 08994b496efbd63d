// Points that are each rotated by the golden angle from the previous one cover a disc or a sphere evenly.
#pragma once

namespace levelproof {

inline constexpr double golden_angle_rad = 2.399963229728653;

}  // namespace levelproof
