// Water and ladders in the space grid. Where they might hold the body up is a foothold as tall as they are.
#pragma once

#include "sim/collision/zones.h"
#include "sim/navigation/column.h"

namespace levelproof {

// Whether one of them holds the body in part of the square only.
[[nodiscard]] bool has_shore(const Zones& zones, const Body& body, const Square& square);

// Foothold::span is an index into `spans`.
[[nodiscard]] std::vector<Foothold> afloat_footholds(const Zones& zones, const Body& body, const Square& square,
                                                     std::span<const Span> spans);

}  // namespace levelproof
