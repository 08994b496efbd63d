#include "reports/batch/diff/findings.h"

namespace levelproof {
namespace {

// A process failure may have no fingerprint, so the codes are compared too.
bool has_same_fingerprint(const LevelFinding& a, const LevelFinding& b) {
  return a.code == b.code && a.fingerprint == b.fingerprint;
}

bool has_same_cause(const LevelFinding& a, const LevelFinding& b) { return cause_key(a) == cause_key(b); }
bool is_same_root(const LevelFinding& a, const LevelFinding& b) {
  return !a.follows && !b.follows && has_same_cause(a, b);
}
bool is_same_effect(const LevelFinding& a, const LevelFinding& b) { return b.follows && has_same_cause(a, b); }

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

// An obstacle that has moved cuts off different targets. Those findings are not new, unless a root cause is new too.
void move_effects(std::vector<const LevelFinding*>& unmatched, std::vector<FindingChange>& changes) {
  const auto has_root = [&](FindingState state) {
    return std::ranges::any_of(changes, [&](const FindingChange& change) {
      return change.state == state && change.finding.severity == Severity::Error && !change.finding.follows;
    });
  };
  if (has_root(FindingState::New) || !has_root(FindingState::Moved)) return;
  for (FindingChange& change : changes) {
    if (change.state == FindingState::New && change.finding.follows) change.state = FindingState::Moved;
  }
  const auto is_still_there = [&](const LevelFinding* old) {
    return old->follows &&
           std::ranges::any_of(changes, [&](const FindingChange& change) { return change.finding.code == old->code; });
  };
  std::erase_if(unmatched, is_still_there);
}

// A check that failed may still have been unable to decide about this very finding.
bool is_ruled_out(const LevelFinding& finding, const LevelOutcome& after) {
  if (finding.check.empty()) return after.status != LevelStatus::Crashed;
  return has_decided(after, finding.check) && std::ranges::none_of(after.doubts, [&](const LevelFinding& doubt) {
           return doubt.code == finding.code || (doubt.check == finding.check && doubt.code == "undecided");
         });
}

}  // namespace

bool has_decided(const LevelOutcome& outcome, const std::string& check) {
  const auto found = outcome.checks.find(check);
  return found != outcome.checks.end() && (found->second == Verdict::Pass || found->second == Verdict::Fail);
}

std::vector<FindingChange> finding_changes(const LevelOutcome& before, const LevelOutcome& after, bool may_move) {
  std::vector<FindingChange> changes;
  changes.reserve(before.findings.size() + after.findings.size());
  for (const LevelFinding& finding : after.findings) changes.push_back({FindingState::New, after.name, finding});
  std::vector<const LevelFinding*> unmatched;
  unmatched.reserve(before.findings.size());
  for (const LevelFinding& finding : before.findings) unmatched.push_back(&finding);

  match(unmatched, changes, has_same_fingerprint, FindingState::Known);
  if (may_move) {
    match(unmatched, changes, is_same_root, FindingState::Moved);
    match(unmatched, changes, is_same_effect, FindingState::Moved);
    move_effects(unmatched, changes);
  }
  for (const LevelFinding* old : unmatched) {
    // A warning that has become an error is new, and has not gone.
    const auto has_grown = [&](const LevelFinding& now) {
      return now.severity > old->severity && has_same_fingerprint(*old, now);
    };
    if (std::ranges::any_of(after.findings, has_grown)) continue;
    changes.push_back({is_ruled_out(*old, after) ? FindingState::Mended : FindingState::Unchecked, after.name, *old});
  }
  return changes;
}

std::vector<std::string> new_doubts(const LevelOutcome& before, const LevelOutcome& after, bool may_move) {
  std::vector<std::string> codes;
  for (const LevelFinding& doubt : after.doubts) {
    const bool is_known = std::ranges::any_of(before.doubts, [&](const LevelFinding& old) {
      return old.code == doubt.code && (may_move || old.subject == doubt.subject);
    });
    if (!is_known && std::ranges::find(codes, doubt.code) == codes.end()) codes.push_back(doubt.code);
  }
  return codes;
}

}  // namespace levelproof
