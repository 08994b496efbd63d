// Turns a comparison into the sentences and tables that the terminal, Markdown and HTML formats share.
#pragma once

#include "reports/batch/diff/diff.h"

namespace levelproof {

// A table, or a list if it has no `heads`.
struct DiffSection {
  std::string title{};
  std::vector<std::string> heads{};
  std::vector<std::vector<std::string>> rows{};
  int count = 0;           // of all items, including those that got no row
  bool is_detail = false;  // a terminal leaves it out, and a page folds it
};

// Returns the sections that have rows, the most urgent first.
[[nodiscard]] std::vector<DiffSection> sections_of(const Comparison& comparison);

// "40 levels paired, 3 of them changed; errors: 2 new, 1 mended; 1 metric worse"
[[nodiscard]] std::string tally_of(const Comparison& comparison);

// "+5.2%"
[[nodiscard]] std::string change_in_percent(const MetricChange& change);
// "0.0031"
[[nodiscard]] std::string chance_text(double chance);

}  // namespace levelproof
