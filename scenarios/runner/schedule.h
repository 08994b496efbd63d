// Runs the built-in checks side by side. The report is the same as if they had run one after the other.
#pragma once

#include <cstdint>
#include <exception>

#include "scenarios/check.h"

namespace levelproof {

// When a check may start, by what it shares with others.
enum class Onset : std::uint8_t {
  First,       // it finds the player's ground, and writes straight into the report
  AtOnce,      // it needs only the world
  OnGround,    // once the ground is found
  InTheQueue,  // then too, but after the others of this kind: they walk the same solver, or need each other's results
};

// The `run` of a check that says when it may start. Any other runs alone, in its turn, and sees the report so far.
struct ScheduledRun {
  std::function<bool(const CheckContext&, Report&)> run;
  Onset start;
  void (*prepare)(Workspace&) = nullptr;  // work that it will ask for, and that can be done at once

  bool operator()(const CheckContext& context, Report& report) const { return run(context, report); }
};

[[nodiscard]] Check scheduled(Check check, Onset start, void (*prepare)(Workspace&) = nullptr);

// What a check found before its turn.
struct EarlyRun {
  Report report{};
  bool was_checked = false;
  double seconds = 0;
  std::exception_ptr error{};

  // Adds it to a report that holds the checks before it, and then returns or throws as the check did.
  bool add_to(Report& whole);
};

// By check; empty for one that is left for its turn.
[[nodiscard]] std::vector<std::optional<EarlyRun>> run_early(const std::vector<const Check*>& checks,
                                                             const CheckContext& context, Report& report);

}  // namespace levelproof
