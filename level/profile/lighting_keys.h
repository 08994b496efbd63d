// The `lighting.*` settings, their keys and their ranges.
#pragma once

#include <string>

#include "level/profile/profile_keys.h"

namespace levelproof {

using LightingKey = NumberKey<Lighting>;

inline constexpr std::array lighting_keys{
    LightingKey{"texel_density", &Lighting::texel_density, {0.1, 256, "texels a metre"}},
    LightingKey{"atlas_size", &Lighting::atlas_size, {32, 8192, "pixels", true}},
    LightingKey{"ambient", &Lighting::ambient, {0, 200000, "lx"}},
    LightingKey{"dark", &Lighting::dark, {0, 200000, "lx"}},
    LightingKey{"occlusion_range", &Lighting::occlusion_range, {0.05, 10, "m"}},
    LightingKey{"occlusion_strength", &Lighting::occlusion_strength, {0, 1, "of full strength"}},
};

// Of `lighting.scales.NAME`.
inline constexpr NumberRange texel_scale_range{0.01, 100, "times the density"};

inline void validate(const Lighting& lighting) {
  for (const LightingKey& key : lighting_keys)
    require_in_range("lighting." + std::string(key.name), lighting.*key.field, key.range);
  for (const auto& [name, scale] : lighting.scales)
    require_in_range("lighting.scales." + name, scale, texel_scale_range);
}

}  // namespace levelproof
