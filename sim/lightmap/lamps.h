// Computes the unshadowed light that a lamp gives at a point, by the rules of KHR_lights_punctual.
#pragma once

#include <vector>

#include "level/level.h"

namespace levelproof::lightmap {

// Illuminance in lx: red, green and blue as x, y and z.
using Rgb = Vec3;

// Luminance, with the weights of Rec. 709.
constexpr double brightness_of(const Rgb& light) { return dot(light, {0.2126, 0.7152, 0.0722}); }

// The light of one lamp that arrives at a point.
struct Beam {
  Rgb light{};    // on a surface that faces the lamp
  Vec3 toward{};  // unit length
  Vec3 source{};  // where a shadow ray ends
};

// A directional light is taken to be `sky_distance` away, which must be beyond all that could shade it.
[[nodiscard]] Beam beam_of(const Light& lamp, const Vec3& point, double sky_distance);

// The distance beyond which it gives less than `min_lx`.
[[nodiscard]] double reach_of(const Light& lamp, double min_lx);

// The lamps that give any light to a part of the box.
[[nodiscard]] std::vector<const Light*> lamps_near(const std::vector<Light>& lamps, const Box& box);

}  // namespace levelproof::lightmap
