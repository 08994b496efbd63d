// Helpers with which the built-in checks fill their results.
#pragma once

#include <fmt/core.h>

#include "scenarios/check.h"
#include "sim/navigation/space_grid.h"

namespace levelproof {

// Keeps the first `most` items, and notes it if there were more: "only the 10 {rank} of 12 {what} are listed".
template <typename Item>
void keep_first(std::vector<Item>& items, std::size_t most, std::string_view rank, std::string_view what,
                std::vector<std::string> codes, CheckResult& output) {
  if (items.size() <= most) return;
  output.notes.push_back({NoteKind::Truncated,
                          fmt::format("only the {} {} of {} {} are listed", most, rank, items.size(), what),
                          std::move(codes)});
  items.resize(most);
}

// The same, for items that each become a finding with this code.
template <typename Item>
void keep_first(std::vector<Item>& items, std::size_t most, std::string_view rank, const std::string& code,
                CheckResult& output) {
  keep_first(items, most, rank, code + " findings", {code}, output);
}

// Does the work of a check. If the level proves too large for the solver, what was found until then stands, with a
// doubt.
template <typename Work>
void run_until_too_large(std::string_view check, CheckResult& output, const Work& work) {
  try {
    work();
  } catch (const GridTooLarge& error) {
    output.why_not_checked.clear();
    output.doubts.push_back(
        {.message = fmt::format("{} was not finished: {}", check, error.what()), .kind = DoubtKind::TooLarge});
  }
}

}  // namespace levelproof
