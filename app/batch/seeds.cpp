#include "app/batch/seeds.h"

#include <fmt/core.h>

#include <charconv>

#include "core/text.h"

namespace levelproof {
namespace {

// Taken as one seed, "1-1000" would pass after a thousandth of the intended work.
bool looks_like_range(std::string_view item) {
  const std::size_t mark = item.find_first_of("-: ", 1);
  return mark != std::string_view::npos && whole_number(item.substr(0, mark)) &&
         whole_number(trimmed(item.substr(item.find_last_of("-: ") + 1)));
}

void add_range(std::string_view range, std::size_t dots, std::vector<std::string>& seeds) {
  const std::string_view start = trimmed(range.substr(0, dots));
  const std::optional<std::int64_t> first = whole_number(start);
  const std::optional<std::int64_t> last = whole_number(trimmed(range.substr(dots + 2)));
  if (!first || !last) throw InputError(fmt::format("'{}' is no range of whole numbers, such as 1..100", range));
  if (*last < *first) throw InputError(fmt::format("the range {} ends before it begins", range));
  const std::uint64_t steps = static_cast<std::uint64_t>(*last) - static_cast<std::uint64_t>(*first);
  if (steps >= max_batch_levels || seeds.size() + steps >= max_batch_levels)
    throw InputError(fmt::format("a batch holds at most {} levels", max_batch_levels));
  const std::size_t width = start.starts_with('0') ? start.size() : 1;
  for (std::uint64_t step = 0; step <= steps; ++step)
    seeds.push_back(fmt::format("{:0{}}", *first + static_cast<std::int64_t>(step), width));
}

}  // namespace

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::vector<std::string> seeds_in_list(std::string_view list) {
  std::vector<std::string> seeds;
  for (const std::string_view piece : split(list, ",")) {
    const std::string_view item = trimmed(piece);
    if (const std::size_t dots = item.find(".."); dots != std::string_view::npos) {
      add_range(item, dots, seeds);
    } else if (looks_like_range(item)) {
      throw InputError(fmt::format("a range is written A..B; if '{0}' is one seed, give it as --seed {0}", item));
    } else if (!item.empty()) {
      seeds.emplace_back(item);
    }
  }
  return seeds;
}

std::vector<std::string> seeds_in_lines(std::string_view text) {
  std::vector<std::string> seeds;
  for (const std::string_view line : split_lines(text)) {
    if (const std::string_view seed = trimmed(line); !seed.empty()) seeds.emplace_back(seed);
  }
  return seeds;
}

}  // namespace levelproof
