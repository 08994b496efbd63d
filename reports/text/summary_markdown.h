#pragma once

#include <string>

#include "scenarios/report.h"

namespace levelproof {

// The text of summary.md, for the page of a CI job. It is under 1 MiB, and says what it leaves out.
[[nodiscard]] std::string summary_markdown(const Report& report);

// A sign and a word, such as "❌ fail".
[[nodiscard]] std::string markdown_verdict(Verdict verdict);

}  // namespace levelproof
