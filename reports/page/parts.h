// The bulky parts of the page's data. Each is bounded, and adds a sentence to `omissions` if it leaves anything out.
#pragma once

#include <string>
#include <vector>

#include "reports/json/json_values.h"
#include "scenarios/report.h"

namespace levelproof {

using Omissions = std::vector<std::string>;

// The triangles, by what they are to the player.
[[nodiscard]] Json page_geometry(const Level& level, const Report& report, Omissions& omissions);
// The player's ground, and each measure over the ground.
[[nodiscard]] Json page_ground(const std::vector<GroundPatch>& patches, Omissions& omissions);
[[nodiscard]] Json page_ground_layers(const Report& report, Omissions& omissions);
// As many entries as there are recordings. One that is left out is null.
[[nodiscard]] Json page_recordings(const Report& report, Omissions& omissions);

}  // namespace levelproof
