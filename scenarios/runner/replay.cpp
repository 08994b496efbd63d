#include "scenarios/runner/replay.h"

#include <fmt/core.h>

#include "core/lists.h"
#include "core/text.h"
#include "level/level_hash.h"
#include "metrics/findings/fingerprint.h"
#include "metrics/findings/motion.h"
#include "scenarios/runner/identity.h"

namespace levelproof {
namespace {

constexpr double same_fault_m = 2;
// A finding with no subject that is further away than this is a different fault.
constexpr double moving_range_m = 15;

struct PastFinding {
  const Report& old;
  const Finding& finding;
  bool is_level_same;
};

bool is_of_kind(const Finding& a, const Finding& b) { return a.code == b.code && a.body == b.body; }

bool is_same_fault(const Finding& a, const Finding& b) {
  return is_of_kind(a, b) && (a.fingerprint == b.fingerprint || distance(a.position, b.position) < same_fault_m ||
                              has(a.consequences, b.subject));
}

bool has_same_name(const Finding& a, const Finding& b) { return stable_name(a.subject) == stable_name(b.subject); }

// Whether the fresh finding is better explained by another of the old ones.
bool matches_another(const PastFinding& past, const Finding& fresh) {
  const auto gap = [&](const Finding& old) {
    return std::tuple{old.state_hash != fresh.state_hash, !has_same_name(old, fresh),
                      distance(old.position, fresh.position)};
  };
  return std::ranges::any_of(
      past.old.findings, [&](const Finding& old) { return is_same_fault(old, fresh) && gap(old) < gap(past.finding); });
}

// The fresh finding that stands for the old one, if any does.
const Finding* successor_in(const Report& report, const PastFinding& past) {
  const Finding& old = past.finding;
  const auto rank = [&](const Finding& fresh) {
    return std::tuple{fresh.state_hash != old.state_hash, fresh.fingerprint != old.fingerprint,
                      !has_same_name(fresh, old), distance(fresh.position, old.position)};
  };
  const Finding* best = nullptr;
  for (const Finding& fresh : report.findings) {
    if (is_of_kind(fresh, old) && has(fresh.consequences, old.subject)) return &fresh;
    const bool is_named = !old.subject.empty() && has_same_name(fresh, old);
    const bool is_near = distance(fresh.position, old.position) < (old.subject.empty() ? moving_range_m : same_fault_m);
    if (!is_of_kind(fresh, old) || !(is_named || is_near || is_same_fault(fresh, old)) || matches_another(past, fresh))
      continue;
    if (best == nullptr || rank(fresh) < rank(*best)) best = &fresh;
  }
  return best;
}

// The lists of checks to try: its own alone, then with those that ran before it, since they refine the reach model.
std::vector<std::vector<std::string>> attempts_for(const PastFinding& past) {
  std::vector<std::string> in_order;
  for (const Check& check : built_in_checks()) {
    if (check.name == past.finding.check) {
      in_order.push_back(check.name);
      if (in_order.size() == 1) return {in_order};
      return {{check.name}, in_order};
    }
    const auto verdict = past.old.checks.find(check.name);
    if (verdict != past.old.checks.end() && verdict->second != Verdict::NotChecked) in_order.push_back(check.name);
  }
  throw InputError(fmt::format("this levelproof has no check that raises '{}'", past.finding.code));
}

// Whether the fresh finding keeps a body from moving through the level, and so from meeting the old one.
bool is_blocker(const Finding& fresh, const Finding& old) {
  const bool has_no_floor = fresh.code == "fall-out" && !fresh.subject.empty();
  const bool blocks = fresh.code == "unreachable" || fresh.code == "spawn-blocked" || has_no_floor;
  return blocks && (fresh.body == old.body || fresh.body == player_body);
}

const Finding* new_blocker_in(const Report& report, const PastFinding& past) {
  const auto found = std::ranges::find_if(report.findings, [&](const Finding& fresh) {
    return is_blocker(fresh, past.finding) &&
           std::ranges::none_of(past.old.findings, [&](const Finding& old) { return is_same_fault(old, fresh); });
  });
  return found == report.findings.end() ? nullptr : &*found;
}

// Why the finding's absence proves nothing. Empty if it does.
std::string reason_to_doubt(const Level& level, const PastFinding& past, const Report& report) {
  const Finding& old = past.finding;
  const CheckAccount& account = *std::ranges::find(report.layers.checks, old.check, &CheckAccount::name);
  // A doubt counts here even if the profile has made its code a warning.
  if (!account.doubts.empty() || !account.dismissed_doubts.empty()) {
    const Doubt& doubt =
        account.doubts.empty() ? account.dismissed_doubts.front() : report.doubts[account.doubts.front()];
    return fmt::format("the {} check has a doubt: {}", old.check, doubt.message);
  }
  if (!account.why_not_checked.empty()) return fmt::format("the {} check had nothing to work on", old.check);
  for (const Note& note : account.notes) {
    if (has(note.codes, old.code)) return note.message;
  }
  const auto target = std::ranges::find_if(
      report.targets, [&](const TargetResult& t) { return t.name == old.subject && t.body == old.body; });
  const bool is_about_target = old.code == "unreachable" && target != report.targets.end();
  // Another finding may be what blocks the target. If none does, the target is in a secret and need not be reached.
  const bool is_blocked = std::ranges::any_of(report.findings, [&](const Finding& f) { return is_blocker(f, old); });
  if (is_about_target && target->reachable != true && is_blocked)
    return fmt::format("{} is still not reached", old.subject);
  if (const Finding* blocker = new_blocker_in(report, past); blocker != nullptr && !is_about_target)
    return "a new fault may hide it: " + blocker->message;
  if (!past.old.inputs) return "it did not come again, but the report does not say with which settings it was made";
  if (past.is_level_same) return "it did not come again, although the level and the settings are the same";
  if (!old.surroundings_hash.empty() && old.surroundings_hash == surroundings_hash_at(level, old.position))
    return "it did not come again, but nothing near it has changed, so the check may only have missed it";
  return "";
}

// Markers may have been added or taken away, so a door is known by its name.
Trail with_doors_of(const Level& level, const PastFinding& past) {
  Trail trail = past.finding.trail;
  if (past.is_level_same || !past.old.inputs) return trail;
  const std::map<int, std::string>& names = past.old.inputs->doors;
  for (Trail::Leg& leg : trail.legs) {
    for (const int door : std::exchange(leg.open_doors, {})) {
      if (!names.contains(door)) continue;
      const auto marker = std::ranges::find(level.markers, names.at(door), &Marker::name);
      if (marker != level.markers.end()) leg.open_doors.push_back(static_cast<int>(marker - level.markers.begin()));
    }
  }
  return trail;
}

std::optional<ControlsPlayed> play_recorded(Workspace& workspace, const PastFinding& past) {
  Trail trail = with_doors_of(workspace.level(), past);
  const std::vector<BodyState> states = play_controls(workspace.world_of(trail), workspace.profile().player(), trail);
  if (states.size() < 2) return std::nullopt;
  return ControlsPlayed{std::move(trail), static_cast<int>(states.size()) - 1,
                        hash_of(states) == past.finding.motion_hash, states.back().fate == Fate::FellOut,
                        states.back().feet};
}

void judge_presence(const PastFinding& past, const Finding& now, Replay& replay) {
  const Finding& old = past.finding;
  replay.now = now;
  replay.status = is_same_fault(now, old) ? ReplayStatus::StillThere : ReplayStatus::Moved;
  replay.is_state_same = now.state_hash == old.state_hash && (!replay.controls || replay.controls->is_same);
  replay.is_reproduced = replay.status == ReplayStatus::StillThere && (!past.is_level_same || *replay.is_state_same);
}

void judge_absence(const Level& level, const PastFinding& past, Replay& replay) {
  replay.reason = reason_to_doubt(level, past, replay.report);
  if (replay.reason.empty() && replay.controls && replay.controls->is_same && replay.controls->has_fallen_out)
    replay.reason = "the check does not list it, but the recorded controls still take the player out of the world";
  if (!replay.reason.empty()) return;
  replay.status = ReplayStatus::Gone;
  const auto others = std::ranges::count(replay.report.findings, past.finding.code, &Finding::code);
  replay.reason = fmt::format("the {} check does not find it any more", past.finding.check);
  if (others > 0) replay.reason += fmt::format(", but has {} of that code elsewhere", counted(others, "finding"));
}

}  // namespace

Replay replay_finding(const Level& level, const Profile& profile, const Report& old, const Finding& finding,
                      int threads) {
  validate(level);
  validate(profile);
  Replay replay;
  if (old.inputs) replay.has_level_changed = hash_of(level) != old.inputs->level_hash;
  const PastFinding past{old, finding, replay.has_level_changed == false};
  Workspace workspace(level, profile, threads);
  replay.controls = play_recorded(workspace, past);
  for (const std::vector<std::string>& names : attempts_for(past)) {
    Report report = check(level, profile, {names, {}, threads});
    const Finding* now = successor_in(report, past);
    // Once an attempt has found the fault, a later one that misses it does not count.
    if (now == nullptr && replay.now) break;
    if (now != nullptr) judge_presence(past, *now, replay);
    replay.report = std::move(report);
    if (replay.is_reproduced) break;
  }
  if (replay.now) return replay;
  // The hash covers only the starting chunks, and one further out may have changed.
  if (level.chunks && finding.check == "streaming" && past.is_level_same) replay.has_level_changed.reset();
  judge_absence(level, {old, finding, replay.has_level_changed == false}, replay);
  return replay;
}

std::string_view name_of(ReplayStatus status) {
  constexpr std::array<std::string_view, 4> names{"still-there", "moved", "gone", "undecided"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace levelproof
