// Designs flags: a backdrop, and on it stripes, a canton, a border and stars.
#pragma once

#include "core/random.h"
#include "generators/generator.h"
#include "level/flag.h"

namespace levelproof {

// What `generate` calls them.
inline constexpr std::string_view flag_kind = "flag";

[[nodiscard]] std::vector<RuleSpec> flag_rules();
// What the rules do not set is drawn. Throws InputError.
[[nodiscard]] Flag design_flag(Random random, const Rules& rules);
// Of its picture, in pixels.
[[nodiscard]] int flag_height_of(const Rules& rules);
// Whether the rule `colour` takes it.
[[nodiscard]] bool is_flag_colour(const std::string& word);

// Its `points` arms, and the polygon between them.
[[nodiscard]] std::vector<FlagPiece> star_pieces(const FlagPoint& centre, double radius, int points);

}  // namespace levelproof
