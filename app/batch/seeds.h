// Parses the seeds of a batch. Seeds are text, and those that are whole numbers can also be given as ranges.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace levelproof {

inline constexpr std::size_t max_batch_levels = 1'000'000;

// "1..3,intro,008..010". A range includes both ends, and keeps leading zeros. Throws InputError.
[[nodiscard]] std::vector<std::string> seeds_in_list(std::string_view list);

// One seed on each line that is not blank.
[[nodiscard]] std::vector<std::string> seeds_in_lines(std::string_view text);

// Nothing unless the whole text is digits, perhaps after a minus sign.
[[nodiscard]] std::optional<std::int64_t> whole_number(std::string_view text);

}  // namespace levelproof
