#include <fmt/core.h>

#include <fstream>

#include "app/commands.h"
#include "level/text.h"
#include "reports/map.h"
#include "reports/report_json.h"
#include "reports/terminal.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError(fmt::format("{}: the folder cannot be made: {}", folder.string(), error.message()));
}

// An earlier file stays whole if the disk fills up or the run is killed.
void write_file(const fs::path& file, const std::string& bytes) {
  const fs::path partial = file.string() + ".part";
  std::ofstream stream(partial, std::ios::binary);
  stream << bytes;
  stream.close();
  std::error_code error(stream ? 0 : errno, std::generic_category());
  if (stream) fs::rename(partial, file, error);
  if (stream && !error) return;
  const std::string cause = error.message();
  fs::remove(partial, error);
  throw InputError(fmt::format("{}: the file cannot be written: {}", file.string(), cause));
}

}  // namespace

ExitCode run_check(const Options& options) {
  const Profile profile = profile_of(options);
  const Level level = level_of(options, profile);
  if (!options.out.empty()) make_folder(options.out);
  const Report report = check(level, profile, {options.only, options.skip, options.threads});

  fmt::print("{}", options.json ? to_json(report) : terminal_summary(report));
  if (!options.out.empty()) {
    const fs::path report_file = fs::path(options.out) / "report.json";
    const fs::path map_file = fs::path(options.out) / "map.png";
    write_file(report_file, to_json(report));
    write_file(map_file, map_png(level, report));
    if (!options.json)
      fmt::print("report:  {}\npicture: {}\n", printable(report_file.string()), printable(map_file.string()));
  }
  if (report.verdict == Verdict::Pass) return ExitPass;
  return report.verdict == Verdict::Fail ? ExitFail : ExitInconclusive;
}

}  // namespace levelproof
