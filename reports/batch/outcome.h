// Defines and stores what a batch keeps of each level: enough to summarise and compare it, but no routes or pictures.
#pragma once

#include <functional>

#include "scenarios/report.h"

namespace levelproof {

enum class LevelStatus : std::uint8_t { Passed, Failed, Inconclusive, Crashed };

// A check's finding, a doubt, or what went wrong with a process.
struct LevelFinding {
  std::string code{};
  Severity severity = Severity::Error;
  std::string check{};  // empty if no check raised it
  std::string subject{};
  std::string body{};
  std::string obstacle{};  // the kind of its cause, such as "too-narrow"
  std::string fingerprint{};
  std::string message{};
  std::vector<std::string> objects{};  // of its cause
  std::vector<std::string> consequences{};
  std::optional<Vec3> position{};
  std::optional<Vec3> place{};   // the position of its cause
  std::optional<Vec3> beyond{};  // as in its cause
};

// The code of the doubt of a check that was stopped, or ran out of memory.
inline constexpr std::string_view stopped_code = "stopped";

// One of the player's targets, or a creature's goal.
struct LevelTarget {
  std::string name{};
  std::string kind{};
  Vec3 position{};
  bool is_reached = false;
};

struct LevelOutcome {
  std::string name{};  // the seed, or the file as it was given
  LevelStatus status = LevelStatus::Inconclusive;
  std::string standard_error{};  // its last part, if a process failed
  int triangles = 0;
  std::string level_hash{};
  std::vector<std::uint32_t> sketch{};  // see sketch.h
  std::map<std::string, Verdict> checks{};
  std::vector<LevelFinding> findings{};
  std::vector<LevelFinding> doubts{};  // a check that crashed or hung is one, since it decided nothing
  std::map<std::string, double> metrics{};
  std::map<std::string, double> timing{};  // the only part that differs between runs
  std::vector<LevelTarget> targets{};
  // It is from release 0.1.0, which had an error for each target, and often named another obstacle for it.
  bool has_old_causes = false;
};

// The levels of a batch, or the one of a report. They are read one at a time, so a batch may be of any size.
struct OutcomeSource {
  std::string title{};               // such as "dungeon, seeds 1..1000"
  std::vector<std::string> names{};  // each once, in the batch's order
  // By index into `names`. Nothing if the level is missing.
  std::function<std::optional<LevelOutcome>(int)> read{};
  // The command that checks the level of that name again, for a POSIX shell.
  std::function<std::string(const std::string&)> command{};
  bool is_report = false;  // its one level pairs with another report's, whatever their names
  bool has_files = false;  // its levels are files, not seeds
};

// "passed", "failed", "inconclusive" or "crashed".
[[nodiscard]] std::string_view name_of(LevelStatus status);

// What the findings of many levels are grouped by: "trap", "unreachable/too-narrow", "unreachable/too-low/bat".
[[nodiscard]] std::string cause_key(const LevelFinding& finding);

[[nodiscard]] bool was_stopped(const LevelOutcome& outcome, std::string_view check);

// It leaves `triangles` and `sketch` empty, since a report has no geometry.
[[nodiscard]] LevelOutcome outcome_of(const Report& report);

// The text of one file in a batch's `results` folder.
[[nodiscard]] std::string outcome_json(const LevelOutcome& outcome);

// Nothing if the text is not a whole result, as after a power cut.
[[nodiscard]] std::optional<LevelOutcome> read_outcome(const std::string& text);

}  // namespace levelproof
