#include "scenarios/runner/schedule.h"

#include "core/clock.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {
namespace {

template <typename Item>
void move_onto(std::vector<Item>& whole, std::vector<Item>& part) {
  std::ranges::move(part, std::back_inserter(whole));
}

void add_targets(std::vector<TargetResult>& whole, std::vector<TargetResult>& part) {
  for (TargetResult& target : part) {
    const auto listed =
        std::ranges::find_if(whole, [&](const TargetResult& other) { return is_same_target(other, target); });
    (listed == whole.end() ? whole.emplace_back() : *listed) = std::move(target);
  }
}

class Schedule {
 public:
  Schedule(const std::vector<const Check*>& checks, const CheckContext& context, Report& report)
      : checks_(checks), context_(context), report_(report), runs_(checks.size()) {
    // What comes after a check of any other kind might depend on what that writes.
    const auto is_scheduled = [](const Check* check) { return check->run.target<ScheduledRun>() != nullptr; };
    checks_.erase(std::ranges::find_if_not(checks_, is_scheduled), checks_.end());
  }

  std::vector<std::optional<EarlyRun>> run() {
    if (context_.workspace.threads() == 1 || checks_.empty() || !starts(0, Onset::First)) return std::move(runs_);
    std::ignore = context_.workspace.bounds();
#pragma omp parallel num_threads(context_.workspace.threads())
#pragma omp single
    {
#pragma omp task
      lead();
      for (std::size_t check = 0; check < checks_.size(); ++check) {
#pragma omp task
        prepare(check);
      }
      start_each(Onset::AtOnce);
    }
    return std::move(runs_);
  }

 private:
  [[nodiscard]] const ScheduledRun* plan_of(std::size_t check) const {
    return checks_[check]->run.target<ScheduledRun>();
  }
  [[nodiscard]] bool starts(std::size_t check, Onset start) const { return plan_of(check)->start == start; }

  void prepare(std::size_t check) const {
    try {
      if (plan_of(check)->prepare != nullptr) plan_of(check)->prepare(context_.workspace);
    } catch (const std::exception&) {
      // The check meets the same error when it asks.
      return;
    }
  }

  void run_one(std::size_t check) {
    EarlyRun& early = runs_[check].emplace();
    early.report = {.level = context_.level.name, .frame = context_.level.frame, .lore = context_.level.lore};
    // The first check has said whether the level can be played at all.
    if (check > 0) early.report.checks[checks_.front()->name] = Verdict::Inconclusive;
    const auto start = Clock::now();
    try {
      early.was_checked = checks_[check]->run(context_, check == 0 ? report_ : early.report);
    } catch (...) {
      early.error = std::current_exception();
    }
    early.seconds = seconds_since(start);
  }

  void start_each(Onset start) {
    for (std::size_t check = 0; check < checks_.size(); ++check) {
      if (!starts(check, start)) continue;
#pragma omp task
      run_one(check);
    }
  }

  void run_queue() {
    for (std::size_t check = 0; check < checks_.size(); ++check) {
      if (starts(check, Onset::InTheQueue)) run_one(check);
    }
  }

  // The `creatures` check lands a player that flies, which takes the solver and the tour.
  void lead() {
    run_one(0);
    const Workspace& workspace = context_.workspace;
    const bool flies = context_.profile.player().flies || workspace.setup_of(workspace.locks().all_done()).body.flies;
    if (!workspace.open_ground || flies) return;
#pragma omp task
    run_queue();
    start_each(Onset::OnGround);
  }

  std::vector<const Check*> checks_;
  const CheckContext& context_;
  Report& report_;
  std::vector<std::optional<EarlyRun>> runs_;
};

}  // namespace

Check scheduled(Check check, Onset start, void (*prepare)(Workspace&)) {
  check.run = ScheduledRun{std::move(check.run), start, prepare};
  return check;
}

bool EarlyRun::add_to(Report& whole) {
  for (Finding& finding : report.findings) {
    if (finding.view >= 0) finding.view += static_cast<int>(whole.views.size());
    if (finding.recording >= 0) finding.recording += static_cast<int>(whole.recordings.size());
  }
  add_targets(whole.targets, report.targets);
  move_onto(whole.findings, report.findings);
  move_onto(whole.doubts, report.doubts);
  move_onto(whole.notes, report.notes);
  move_onto(whole.tight_spots, report.tight_spots);
  move_onto(whole.sorties, report.sorties);
  move_onto(whole.views, report.views);
  move_onto(whole.recordings, report.recordings);
  move_onto(whole.layers.ground, report.layers.ground);
  whole.checks.merge(report.checks);
  whole.metrics.merge(report.metrics);
  whole.route_costs.merge(report.route_costs);
  if (report.balance) whole.balance = std::move(report.balance);
  if (error) std::rethrow_exception(error);
  return was_checked;
}

std::vector<std::optional<EarlyRun>> run_early(const std::vector<const Check*>& checks, const CheckContext& context,
                                               Report& report) {
  return Schedule(checks, context, report).run();
}

}  // namespace levelproof
