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

constexpr double same_place_m = 2;
// Further off than this, a finding that has no subject is another fault.
constexpr double moving_range_m = 15;

struct Case {
  const Report& old;
  const Finding& finding;
  bool is_level_same;
};

bool is_of_kind(const Finding& a, const Finding& b) { return a.code == b.code && a.body == b.body; }

bool is_same_fault(const Finding& a, const Finding& b) {
  return is_of_kind(a, b) && (a.fingerprint == b.fingerprint || distance(a.position, b.position) < same_place_m);
}

bool is_namesake(const Finding& a, const Finding& b) { return lasting_name(a.subject) == lasting_name(b.subject); }

// Whether the fresh finding is better explained by another of the old ones.
bool is_anothers(const Case& at, const Finding& fresh) {
  const auto gap = [&](const Finding& old) {
    return std::tuple{old.state_hash != fresh.state_hash, !is_namesake(old, fresh),
                      distance(old.position, fresh.position)};
  };
  return std::ranges::any_of(
      at.old.findings, [&](const Finding& old) { return is_same_fault(old, fresh) && gap(old) < gap(at.finding); });
}

// The fresh finding that stands for the old one, if any does.
const Finding* successor_in(const Report& report, const Case& at) {
  const Finding& old = at.finding;
  const auto rank = [&](const Finding& fresh) {
    return std::tuple{fresh.state_hash != old.state_hash, fresh.fingerprint != old.fingerprint,
                      !is_namesake(fresh, old), distance(fresh.position, old.position)};
  };
  const Finding* best = nullptr;
  for (const Finding& fresh : report.findings) {
    const bool is_named = !old.subject.empty() && is_namesake(fresh, old);
    const bool is_near = distance(fresh.position, old.position) < (old.subject.empty() ? moving_range_m : same_place_m);
    if (!is_of_kind(fresh, old) || !(is_named || is_near || is_same_fault(fresh, old)) || is_anothers(at, fresh))
      continue;
    if (best == nullptr || rank(fresh) < rank(*best)) best = &fresh;
  }
  return best;
}

// Its own check, and then that with those that ran before it: they refine the ground that later ones go over.
std::vector<std::vector<std::string>> attempts_at(const Case& at) {
  std::vector<std::string> in_order;
  for (const Check& check : built_in_checks()) {
    if (check.name == at.finding.check) {
      in_order.push_back(check.name);
      if (in_order.size() == 1) return {in_order};
      return {{check.name}, in_order};
    }
    const auto verdict = at.old.checks.find(check.name);
    if (verdict != at.old.checks.end() && verdict->second != Verdict::NotChecked) in_order.push_back(check.name);
  }
  throw InputError(fmt::format("this levelproof has no check that raises '{}'", at.finding.code));
}

// Whether it keeps a body from getting about, and so from meeting the old finding.
bool is_blocker(const Finding& fresh, const Finding& old) {
  const bool has_no_floor = fresh.code == "fall-out" && !fresh.subject.empty();
  const bool blocks = fresh.code == "unreachable" || fresh.code == "spawn-blocked" || has_no_floor;
  return blocks && (fresh.body == old.body || fresh.body == player_body);
}

const Finding* new_blocker_in(const Report& report, const Case& at) {
  const auto found = std::ranges::find_if(report.findings, [&](const Finding& fresh) {
    return is_blocker(fresh, at.finding) &&
           std::ranges::none_of(at.old.findings, [&](const Finding& old) { return is_same_fault(old, fresh); });
  });
  return found == report.findings.end() ? nullptr : &*found;
}

// Why the finding's absence proves nothing. Empty if it does.
std::string reason_to_doubt(const Level& level, const Case& at, const Report& report) {
  const Finding& old = at.finding;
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
  // Another finding may now take the blame. With none, the target need not be reached: it lies in a secret.
  const bool is_blocked = std::ranges::any_of(report.findings, [&](const Finding& f) { return is_blocker(f, old); });
  if (is_about_target && target->reachable != true && is_blocked)
    return fmt::format("{} is still not reached", old.subject);
  if (const Finding* blocker = new_blocker_in(report, at); blocker != nullptr && !is_about_target)
    return "a new fault may hide it: " + blocker->message;
  if (!at.old.inputs) return "it did not come again, but the report does not say with which settings it was made";
  if (at.is_level_same) return "it did not come again, although the level and the settings are the same";
  if (!old.surroundings_hash.empty() && old.surroundings_hash == surroundings_hash_at(level, old.position))
    return "it did not come again, but nothing near it has changed, so the check may only have missed it";
  return "";
}

// Markers may have been added or taken away, so a door is known by its name.
Trail with_doors_of(const Level& level, const Case& at) {
  Trail trail = at.finding.trail;
  if (at.is_level_same || !at.old.inputs) return trail;
  const std::map<int, std::string>& names = at.old.inputs->doors;
  for (Trail::Leg& leg : trail.legs) {
    for (const int door : std::exchange(leg.open_doors, {})) {
      if (!names.contains(door)) continue;
      const auto marker = std::ranges::find(level.markers, names.at(door), &Marker::name);
      if (marker != level.markers.end()) leg.open_doors.push_back(static_cast<int>(marker - level.markers.begin()));
    }
  }
  return trail;
}

std::optional<ControlsPlayed> play_recorded(Workspace& workspace, const Case& at) {
  Trail trail = with_doors_of(workspace.level(), at);
  const std::vector<BodyState> states = play_controls(workspace.world(), workspace.profile().player(), trail);
  if (states.size() < 2) return std::nullopt;
  return ControlsPlayed{std::move(trail), static_cast<int>(states.size()) - 1,
                        hash_of(states) == at.finding.motion_hash, states.back().fate == Fate::FellOut,
                        states.back().feet};
}

void judge_presence(const Case& at, const Finding& now, Replay& replay) {
  const Finding& old = at.finding;
  replay.now = now;
  replay.status = is_same_fault(now, old) ? ReplayStatus::StillThere : ReplayStatus::Moved;
  replay.is_state_same = now.state_hash == old.state_hash && (!replay.controls || replay.controls->is_same);
  replay.is_reproduced = replay.status == ReplayStatus::StillThere && (!at.is_level_same || *replay.is_state_same);
}

void judge_absence(const Level& level, const Case& at, Replay& replay) {
  replay.reason = reason_to_doubt(level, at, replay.report);
  if (replay.reason.empty() && replay.controls && replay.controls->is_same && replay.controls->has_fallen_out)
    replay.reason = "the check does not list it, but the recorded controls still take the player out of the world";
  if (!replay.reason.empty()) return;
  replay.status = ReplayStatus::Gone;
  const auto others = std::ranges::count(replay.report.findings, at.finding.code, &Finding::code);
  replay.reason = fmt::format("the {} check does not find it any more", at.finding.check);
  if (others > 0) replay.reason += fmt::format(", but has {} of that code elsewhere", counted(others, "finding"));
}

}  // namespace

Replay replay_finding(const Level& level, const Profile& profile, const Report& old, const Finding& finding,
                      int threads) {
  validate(level);
  validate(profile);
  Replay replay;
  if (old.inputs) replay.has_level_changed = hash_of(level) != old.inputs->level_hash;
  const Case at{old, finding, replay.has_level_changed == false};
  Workspace workspace(level, profile, threads);
  replay.controls = play_recorded(workspace, at);
  for (const std::vector<std::string>& names : attempts_at(at)) {
    Report report = check(level, profile, {names, {}, threads});
    const Finding* now = successor_in(report, at);
    // What one attempt has shown, the next cannot take back.
    if (now == nullptr && replay.now) break;
    if (now != nullptr) judge_presence(at, *now, replay);
    replay.report = std::move(report);
    if (replay.is_reproduced) break;
  }
  if (replay.now) return replay;
  // The hash is of the start alone, and a chunk further out may have changed.
  if (level.chunks && finding.check == "streaming" && at.is_level_same) replay.has_level_changed.reset();
  judge_absence(level, {old, finding, replay.has_level_changed == false}, replay);
  return replay;
}

std::string_view name_of(ReplayStatus status) {
  constexpr std::array<std::string_view, 4> names{"still-there", "moved", "gone", "undecided"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace levelproof
