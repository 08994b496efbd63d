#include <fmt/core.h>

#include "app/commands.h"
#include "app/files.h"
#include "app/inputs.h"
#include "level/text.h"
#include "reports/balance_files.h"
#include "reports/map.h"
#include "reports/picture_png.h"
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
    const fs::path report_file = fs::path(options.out) / "report.json";
    const fs::path map_file = fs::path(options.out) / "map.png";
    write_file(report_file, to_json(report));
    write_file(map_file, map_png(level, report));
    for (std::size_t i = 0; i < report.views.size(); ++i)
      write_file(fs::path(options.out) / picture_name(i), to_png(report.views[i].picture));
    for (const auto& [name, bytes] : balance_files(level, report)) write_file(fs::path(options.out) / name, bytes);
    if (!options.json)
      fmt::print("report:  {}\npicture: {}\n", printable(report_file.string()), printable(map_file.string()));
  }
  if (report.verdict == Verdict::Pass) return ExitPass;
  return report.verdict == Verdict::Fail ? ExitFail : ExitInconclusive;
}

}  // namespace levelproof
