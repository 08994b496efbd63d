#include <fmt/core.h>

#include "app/commands.h"
#include "app/files.h"
#include "app/inputs.h"
#include "level/text.h"
#include "reports/report_files.h"
#include "reports/report_json.h"
#include "reports/terminal.h"

namespace levelproof {

namespace fs = std::filesystem;

ExitCode run_check(const Options& options) {
  const Profile profile = profile_of(options);
  const Level level = level_of(options, profile);
  if (!options.out.empty()) make_folder(options.out);
  Report report = check(level, profile, {options.only, options.skip, options.threads});
  record_inputs(options, level, profile, report);

  fmt::print("{}", options.json ? to_json(report) : terminal_summary(report));
  if (!options.out.empty()) {
    const fs::path folder(options.out);
    for (const auto& [name, bytes] : report_files(level, report)) write_file(folder / name, bytes);
    const auto path_of = [&](const char* name) { return printable((folder / name).string()); };
    if (!options.json) {
      fmt::print("report:  {}\npicture: {}\npage:    {}\n", path_of("report.json"), path_of("map.png"),
                 path_of("report.html"));
    }
  }
  if (report.verdict == Verdict::Pass) return ExitPass;
  return report.verdict == Verdict::Fail ? ExitFail : ExitInconclusive;
}

}  // namespace levelproof
