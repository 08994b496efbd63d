#include "reports/batch/diff/findings.h"

#include "core/lists.h"
#include "metrics/findings/fingerprint.h"
#include "metrics/findings/objects.h"
#include "reports/batch/diff/targets.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// A prop that is nudged, or a pit that gets a crate, is the same fault within this distance.
constexpr double nudge_m = 2.5;

// A process failure may have no fingerprint, so the codes are compared too.
bool has_same_fingerprint(const LevelFinding& a, const LevelFinding& b) {
  return a.code == b.code && a.fingerprint == b.fingerprint;
}

bool is_cut_off(const LevelFinding& finding) { return finding.code == "unreachable"; }

// A fingerprint changes where an obstacle crosses the border of its cell, and two obstacles can share a cell.
bool is_same_fault(const LevelFinding& a, const LevelFinding& b) {
  if (!is_cut_off(a) || !a.place || !b.place) return has_same_fingerprint(a, b);
  return cause_key(a) == cause_key(b) &&
         is_same_obstacle({.position = *a.place, .beyond = a.beyond}, {.position = *b.place, .beyond = b.beyond});
}

// A prop may go from filling a doorway to narrowing it, and where a body ends up in a trap depends on what lies there.
bool is_nudged_fault(const LevelFinding& a, const LevelFinding& b) {
  if (a.code != b.code || a.body != b.body || a.check != "reach") return false;
  if (!is_cut_off(a))
    return a.subject == b.subject && a.position && b.position && distance(*a.position, *b.position) < nudge_m;
  return !a.objects.empty() && !b.objects.empty() && a.objects.front() == b.objects.front() &&
         !is_architecture(a.objects.front(), "") && distance(*a.place, *b.place) < nudge_m;
}

void move_by(LevelFinding& finding, const Vec3& shift) {
  for (std::optional<Vec3>* point : {&finding.position, &finding.place, &finding.beyond}) {
    if (*point) **point += shift;
  }
}

bool has_same_cause(const LevelFinding& a, const LevelFinding& b) { return cause_key(a) == cause_key(b); }

bool names(const LevelFinding& finding, const std::string& target) {
  return finding.subject == target || has(finding.consequences, target);
}

bool shares_a_target(const LevelFinding& old, const LevelFinding& now) {
  const auto is_shared = [&](const std::string& target) { return names(now, target); };
  return is_cut_off(old) && is_cut_off(now) &&
         (is_shared(old.subject) || std::ranges::any_of(old.consequences, is_shared));
}

// Release 0.1.0 had other fingerprints for these two, and its batches keep a position only in the message.
bool may_be_old_fault(const LevelFinding& old, const LevelFinding& now) {
  return shares_a_target(old, now) || (old.code == "fall-out" && now.code == old.code);
}

bool is_at_old_position(const LevelFinding& old, const LevelFinding& now) {
  const std::size_t open = old.message.find(" (");
  const std::string position =
      old.message.substr(std::min(open, old.message.size()), old.message.find(')', open) + 1 - open);
  return may_be_old_fault(old, now) && !position.empty() && now.message.find(position) != std::string::npos;
}

// Each old finding accounts for at most one new one, so a second of a kind is new.
void match(std::vector<const LevelFinding*>& unmatched, std::vector<FindingChange>& changes,
           bool (*is_same)(const LevelFinding&, const LevelFinding&), FindingState state) {
  for (FindingChange& change : changes) {
    if (change.state != FindingState::New) continue;
    const auto old =
        std::ranges::find_if(unmatched, [&](const LevelFinding* one) { return is_same(*one, change.finding); });
    if (old == unmatched.end() || (*old)->severity < change.finding.severity) continue;
    change.state = state;
    unmatched.erase(old);
  }
}

// A check that failed may still have been unable to decide about this very finding.
bool is_ruled_out(const LevelFinding& finding, const LevelOutcome& after) {
  if (finding.check.empty()) return after.status != LevelStatus::Crashed && !was_stopped(after, "reach");
  return has_decided(after, finding.check) && std::ranges::none_of(after.doubts, [&](const LevelFinding& doubt) {
           return doubt.code == finding.code || (doubt.check == finding.check && doubt.code == "undecided");
         });
}

// A finding is not mended by deleting its target, or by hiding it behind a new obstacle. Nothing, if it lives on in
// another finding.
std::optional<FindingState> state_of_gone(const LevelFinding& old, const LevelOutcome& after,
                                          const std::vector<FindingChange>& changes, bool may_move) {
  bool is_hidden = false;
  for (const auto& [state, level, now] : changes) {
    // A warning that has become an error is new, and has not gone.
    if (now.severity > old.severity && is_same_fault(old, now)) return std::nullopt;
    is_hidden = is_hidden || (now.code == lost_target_code && is_cut_off(old) && names(now, old.subject));
    if (may_move || !is_cut_off(now)) continue;
    if (state != FindingState::New && shares_a_target(old, now)) return std::nullopt;
    const bool may_lie_behind = !is_cut_off(old) && old.check == "reach" && now.body == player_body;
    is_hidden = is_hidden || (state == FindingState::New && (may_lie_behind || shares_a_target(old, now)));
  }
  return !is_hidden && is_ruled_out(old, after) ? FindingState::Mended : FindingState::Unchecked;
}

}  // namespace

bool has_decided(const LevelOutcome& outcome, const std::string& check) {
  const auto found = outcome.checks.find(check);
  return found != outcome.checks.end() && !was_stopped(outcome, check) &&
         (found->second == Verdict::Pass || found->second == Verdict::Fail);
}

std::vector<FindingChange> finding_changes(const LevelOutcome& before, const LevelOutcome& after, bool may_move) {
  std::vector<FindingChange> changes;
  changes.reserve(before.findings.size() + after.findings.size());
  for (const LevelFinding& finding : after.findings) changes.push_back({FindingState::New, after.name, finding});
  std::vector<LevelFinding> old_findings = before.findings;
  std::vector<const LevelFinding*> unmatched = mapped(old_findings, [](const LevelFinding& old) { return &old; });

  // Targets that have moved together may or may not have taken the level with them.
  for (const Vec3& shift : {Vec3{}, shift_between(before, after).value_or(Vec3{})}) {
    for (LevelFinding& old : old_findings) move_by(old, shift);
    match(unmatched, changes, is_same_fault, FindingState::Known);
    match(unmatched, changes, is_nudged_fault, FindingState::Known);
  }
  if (before.has_old_causes && !after.has_old_causes) {
    const bool is_unchanged = before.level_hash == after.level_hash;
    match(unmatched, changes, is_at_old_position, FindingState::Known);
    match(unmatched, changes, may_be_old_fault, is_unchanged ? FindingState::Known : FindingState::Unchecked);
  }
  if (may_move) match(unmatched, changes, has_same_cause, FindingState::Moved);

  std::vector<LevelFinding> lost = deleted_targets(before, after, !may_move);
  for (const FindingChange& change : changes) {
    if (change.state != FindingState::Known || !is_cut_off(change.finding)) continue;
    if (std::optional<LevelFinding> error = newly_cut_off(before, change.finding)) lost.push_back(std::move(*error));
  }
  for (const LevelFinding& error : lost) changes.push_back({FindingState::New, after.name, error});
  std::vector<FindingChange> gone;
  for (const LevelFinding* old : unmatched) {
    if (const std::optional<FindingState> state = state_of_gone(*old, after, changes, may_move))
      gone.push_back({*state, after.name, *old});
  }
  changes.insert(changes.end(), gone.begin(), gone.end());
  return changes;
}

std::vector<std::string> new_doubts(const LevelOutcome& before, const LevelOutcome& after, bool may_move) {
  std::vector<std::string> codes;
  for (const LevelFinding& doubt : after.doubts) {
    const bool is_known = std::ranges::any_of(before.doubts, [&](const LevelFinding& old) {
      return old.code == doubt.code && (may_move || old.subject == doubt.subject);
    });
    // Two stopped runs may have left different things undone.
    if ((!is_known || doubt.code == stopped_code) && std::ranges::find(codes, doubt.code) == codes.end())
      codes.push_back(doubt.code);
  }
  return codes;
}

}  // namespace levelproof
