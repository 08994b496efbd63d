// Designs flags: a backdrop, and on it stripes, a canton, a border and stars.
#pragma once

#include "core/random.h"
#include "generators/generator.h"
#include "level/flag.h"

namespace levelproof {

// The kind by which `generate` is asked for a flag.
inline constexpr std::string_view flag_kind = "flag";

[[nodiscard]] std::vector<RuleSpec> flag_rules();
// Whatever the rules do not set is chosen at random. Throws InputError.
[[nodiscard]] Flag design_flag(Random random, const Rules& rules);
// The height of the flag's image, in pixels.
[[nodiscard]] int flag_height_of(const Rules& rules);
// Whether the word is a valid value of the rule `colour`.
[[nodiscard]] bool is_flag_colour(const std::string& word);

// A star's central polygon and its `points` arms.
[[nodiscard]] std::vector<FlagPiece> star_pieces(const FlagPoint& centre, double radius, int points);

}  // namespace levelproof
