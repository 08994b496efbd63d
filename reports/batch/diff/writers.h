// Declares the writers for each format of a comparison.
#pragma once

#include "reports/batch/diff/diff.h"

namespace levelproof {

[[nodiscard]] std::string diff_json(const Comparison& comparison);
[[nodiscard]] std::string diff_terminal(const Comparison& comparison);
// Under 1 MiB, for the page of a CI job.
[[nodiscard]] std::string diff_markdown(const Comparison& comparison);
// One file without scripts.
[[nodiscard]] std::string diff_html(const Comparison& comparison);

}  // namespace levelproof
