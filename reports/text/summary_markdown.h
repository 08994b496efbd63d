// Writes a report as summary.md, for the page of a CI job. It stays under 1 MiB, and says what it leaves out.
#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] std::string summary_markdown(const Report& report);

// A sign and a word, such as "❌ fail".
[[nodiscard]] std::string markdown_verdict(Verdict verdict);

}  // namespace levelproof
