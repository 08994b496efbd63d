#include "reports/batch/diff/targets.h"

#include <fmt/core.h>

#include <set>

#include "core/lists.h"
#include "core/text.h"
#include "reports/batch/sketch.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

constexpr double in_place_m = 0.01;
constexpr double least_share_in_place = 0.6;
constexpr double least_likeness = 0.5;

LevelFinding lost_target(const std::vector<std::string>& names, const std::string& message) {
  return {.code = std::string(lost_target_code),
          .subject = names.front(),
          .message = fmt::format("{}: {}", message, first_few(names)),
          .consequences = {names.begin() + 1, names.end()}};
}

bool has_run_reach(const LevelOutcome& outcome) {
  const auto reach = outcome.checks.find("reach");
  return reach != outcome.checks.end() && reach->second != Verdict::NotChecked && !was_stopped(outcome, "reach");
}

}  // namespace

FindingCode lost_target_meaning() {
  return {std::string(lost_target_code), Severity::Error,
          "The level has fewer goals, items, keys, switches, rooms or spawns than in the baseline, or a known obstacle "
          "now cuts off one that was reached there.",
          "Put the target back, or within reach. If the change is meant, make the baseline again."};
}

std::optional<Vec3> shift_between(const LevelOutcome& before, const LevelOutcome& after) {
  std::map<std::string_view, Vec3> positions;
  for (const LevelTarget& target : after.targets) positions[target.name] = target.position;
  std::vector<Vec3> shifts;
  for (const LevelTarget& target : before.targets) {
    if (const auto now = positions.find(target.name); now != positions.end())
      shifts.push_back(now->second - target.position);
  }
  if (shifts.empty()) return std::nullopt;
  // A shift that most of them share is the median along each axis.
  Vec3 median;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    std::ranges::nth_element(shifts, shifts.begin() + std::ssize(shifts) / 2, {}, axis);
    median.*axis = shifts[shifts.size() / 2].*axis;
  }
  const auto sharing =
      std::ranges::count_if(shifts, [&](const Vec3& shift) { return distance(shift, median) < in_place_m; });
  const auto fewer = std::min(std::ssize(before.targets), std::ssize(after.targets));
  const bool is_shared =
      sharing > 1 && static_cast<double>(sharing) >= least_share_in_place * static_cast<double>(fewer);
  return is_shared ? std::optional(median) : std::nullopt;
}

bool is_edit_of(const LevelOutcome& before, const LevelOutcome& after) {
  return likeness_of(before.sketch, after.sketch) >= least_likeness || shift_between(before, after);
}

std::vector<LevelFinding> deleted_targets(const LevelOutcome& before, const LevelOutcome& after, bool is_edit) {
  if (!has_run_reach(before) || !has_run_reach(after)) return {};
  std::set<std::string_view> names;
  for (const LevelTarget& target : after.targets) names.insert(target.name);
  std::map<std::string, std::vector<std::string>> gone;  // by kind
  for (const LevelTarget& target : before.targets) {
    if (!names.contains(target.name)) gone[target.kind].push_back(target.name);
  }
  std::vector<LevelFinding> errors;
  for (const auto& [kind, lost] : gone) {
    const auto then = std::ranges::count(before.targets, kind, &LevelTarget::kind);
    const auto now = std::ranges::count(after.targets, kind, &LevelTarget::kind);
    if (is_edit ? now < then : now == 0 && kind == "goal")
      errors.push_back(
          lost_target(lost, fmt::format("the level has {} where it had {}; gone", counted(now, kind), then)));
  }
  return errors;
}

std::optional<LevelFinding> newly_cut_off(const LevelOutcome& before, const LevelFinding& known) {
  std::vector<std::string> lost;
  for (const LevelTarget& target : before.targets) {
    if (target.is_reached && (target.name == known.subject || has(known.consequences, target.name)))
      lost.push_back(target.name);
  }
  if (lost.empty()) return std::nullopt;
  return lost_target(lost, "a known obstacle now cuts off what was reached before");
}

}  // namespace levelproof
