#pragma once

namespace levelproof {

// Points that are each turned by this from the last fill a disc or a sphere evenly.
inline constexpr double golden_angle_rad = 2.399963229728653;

}  // namespace levelproof
