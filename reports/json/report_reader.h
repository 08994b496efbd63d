// Reads report.json back into a Report.
#pragma once

#include <filesystem>

#include "scenarios/report.h"

namespace levelproof {

// The file itself, or report.json in a folder.
[[nodiscard]] std::filesystem::path report_file_at(const std::filesystem::path& path);

// It fills the level, frame, verdict, checks, targets, findings, doubts, notes, metrics, timing and inputs. Of routes,
// only a finding's controls are read. A report with no inputs does not say what its frame is, so `frame` is used.
// Throws an InputError that names the file, the member and the cause.
[[nodiscard]] Report load_report(const std::filesystem::path& file, const Frame& frame = {});

}  // namespace levelproof
