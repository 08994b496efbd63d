// Names the kinds of causes, doubts and severities, as reports spell them.
#include "metrics/finding.h"

namespace levelproof {

std::string_view name_of(CauseKind kind) {
  constexpr std::array<std::string_view, 7> names{"too-narrow", "too-low", "too-high", "too-steep",
                                                  "too-far",    "locked",  "sealed"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(DoubtKind kind) {
  constexpr std::array<std::string_view, 13> names{
      "other",     "unproven", "search-limit", "too-large",       "imprecise", "blocked",      "unsupported",
      "ambiguous", "no-spawn", "no-target",    "nothing-checked", "stopped",   "out-of-memory"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> names{"off", "warning", "error"};
  return names.at(static_cast<std::size_t>(severity));
}

}  // namespace levelproof
