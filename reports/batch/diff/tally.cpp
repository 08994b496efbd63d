#include "reports/batch/diff/tally.h"

#include <set>

#include "reports/batch/diff/findings.h"
#include "reports/batch/diff/pairing.h"
#include "reports/batch/diff/targets.h"

namespace levelproof {
namespace {

void keep_if_smaller(CauseExample& example, const LevelOutcome& outcome, const LevelFinding& finding) {
  if (example.level.empty() || outcome.triangles < example.triangles)
    example = {outcome.name, outcome.triangles, finding.message, finding.fingerprint, outcome.standard_error};
}

// Levels that look alike may still be dealt anew. Then some gain targets about as often as others lose them.
bool do_targets_scatter(const OutcomeSource& before, const OutcomeSource& after, const std::vector<int>& partners) {
  constexpr int max_sampled = 64;
  constexpr int least_levels = 2;
  constexpr int least_share = 8;  // one in so many
  int sampled = 0;
  int gains = 0;
  int losses = 0;
  for (int i = 0; i < std::ssize(partners) && sampled < max_sampled; ++i) {
    const std::optional<LevelOutcome> old = partners[i] < 0 ? std::nullopt : before.read(i);
    const std::optional<LevelOutcome> now = old ? after.read(partners[i]) : std::nullopt;
    if (!old || !now || old->targets.empty() || now->targets.empty()) continue;
    ++sampled;
    gains += now->targets.size() > old->targets.size() ? 1 : 0;
    losses += now->targets.size() < old->targets.size() ? 1 : 0;
  }
  return std::min(gains, losses) >= std::max(least_levels, sampled / least_share);
}

class DiffReader {
 public:
  DiffReader(const Policy& policy, OldRole role, bool are_batches, bool are_dealt_anew)
      : policy_(policy), role_(role), are_batches_(are_batches), are_dealt_anew_(are_dealt_anew) {}

  void add_old(const LevelOutcome& outcome) {
    count(outcome, tally.old);
    tally.metrics.add_old(outcome);
    for (const LevelFinding& finding : outcome.findings) old_causes_.emplace(finding.severity, cause_key(finding));
  }

  void add_pair(const LevelOutcome& before, const LevelOutcome& after) {
    const bool has_changed = before.level_hash != after.level_hash;
    ++tally.comparison.paired;
    tally.comparison.changed += has_changed ? 1 : 0;
    // Someone who edits a level wants to hear of each fault that the edit caused.
    const bool may_move = has_changed && are_batches_ && (are_dealt_anew_ || !is_edit_of(before, after));
    bool is_alike = true;
    bool is_unchecked = false;
    const std::vector<FindingChange> changes = finding_changes(before, after, may_move);
    add_changes(changes, after);
    for (const FindingChange& change : changes) {
      if (change.finding.severity != Severity::Error) continue;
      is_alike = is_alike && (change.state == FindingState::Known || change.finding.check != "reach");
      is_unchecked = is_unchecked || change.state == FindingState::Unchecked;
    }
    if (!is_alike) tally.unlike.add(after.name);
    if (is_unchecked) (before.has_old_causes && has_changed ? tally.outdated : tally.unchecked).add(after.name);
    tally.metrics.add_pair(before, after, is_alike, may_move);
    add_checks(before, after);
    const std::vector<std::string> doubts = new_doubts(before, after, may_move);
    for (const std::string& code : doubts) tally.new_doubts[code].add(after.name);
    if (doubts.empty() && !after.doubts.empty()) tally.still_undecided.add(after.name);
  }

  // Call this only after all old levels have been added.
  void add_unpaired(const LevelOutcome& outcome, bool is_added_file) {
    count(outcome, tally.unpaired);
    tally.metrics.add_unpaired(outcome);
    std::vector<FindingChange> changes;
    for (const LevelFinding& finding : outcome.findings) {
      if (is_waived(finding, outcome)) changes.push_back({FindingState::Waived, outcome.name, finding});
    }
    for (const LevelFinding& finding : unwaived_causes_of(outcome)) {
      const CauseId cause{finding.severity, cause_key(finding)};
      const bool is_known = old_causes_.contains(cause) || old_causes_.contains({Severity::Error, cause.second});
      if (is_added_file || (role_ == OldRole::Baseline && !is_known) ||
          has_lapsed_waiver(policy_, outcome.name, finding))
        changes.push_back({FindingState::New, outcome.name, finding});
      keep_if_smaller(tally.unpaired_examples[cause], outcome, finding);
      if (finding.severity == Severity::Error)
        keep_if_smaller(tally.unpaired_examples[{Severity::Error, std::string(any_error_key)}], outcome, finding);
    }
    add_changes(changes, outcome);
  }

  DiffTally tally;

 private:
  void count(const LevelOutcome& outcome, SideTally& side) const {
    ++side.levels;
    std::set<CauseId> causes;
    for (const LevelFinding& finding : unwaived_causes_of(outcome)) {
      causes.emplace(finding.severity, cause_key(finding));
      if (finding.severity == Severity::Error) causes.emplace(Severity::Error, any_error_key);
    }
    for (const CauseId& cause : causes) ++side.causes[cause];
    std::set<std::string> doubts;
    for (const LevelFinding& doubt : outcome.doubts) doubts.insert(doubt.code);
    for (const std::string& code : doubts) ++side.doubts[code];
    for (const auto& check : outcome.checks) {
      if (has_decided(outcome, check.first)) ++side.decided[check.first];
    }
  }

  void add_checks(const LevelOutcome& before, const LevelOutcome& after) {
    bool is_comparable = false;
    for (const auto& check : before.checks) {
      if (!has_decided(before, check.first)) continue;
      if (has_decided(after, check.first)) {
        is_comparable = true;
      } else {
        tally.lost_checks[check.first].add(after.name);
      }
    }
    if (is_comparable) tally.comparable.add(after.name);
  }

  void add_changes(std::vector<FindingChange> changes, const LevelOutcome& outcome) {
    std::vector<LevelFinding> news;
    for (FindingChange& change : changes) {
      const LevelFinding& finding = change.finding;
      const bool is_there = change.state != FindingState::Mended && change.state != FindingState::Unchecked;
      // A waived batch passes and becomes the baseline, so a finding that counted as known would be excused for ever.
      if (is_there && has_lapsed_waiver(policy_, outcome.name, finding)) change.state = FindingState::New;
      if (is_there && is_waived(finding, outcome)) change.state = FindingState::Waived;
      const auto state = static_cast<std::size_t>(change.state);
      Comparison& comparison = tally.comparison;
      StateCounts& counts = finding.severity == Severity::Error ? comparison.errors : comparison.warnings;
      if (++counts.at(state) <= max_listed_findings) comparison.findings.push_back(change);
      ++tally.causes[{finding.severity, cause_key(finding)}].findings.at(state);
      if (change.state == FindingState::New) news.push_back(finding);
    }
    std::set<CauseId> counted;
    for (const LevelFinding& finding : news) {
      const CauseId id{finding.severity, cause_key(finding)};
      if (counted.insert(id).second) ++tally.causes[id].new_levels;
      keep_if_smaller(tally.causes[id].example, outcome, finding);
    }
  }

  [[nodiscard]] std::vector<LevelFinding> unwaived_causes_of(const LevelOutcome& outcome) const {
    std::vector<LevelFinding> findings = outcome.findings;
    std::erase_if(findings, [&](const LevelFinding& finding) { return is_waived(finding, outcome); });
    return findings;
  }

  [[nodiscard]] bool is_waived(const LevelFinding& finding, const LevelOutcome& outcome) const {
    return waiver_for(policy_, outcome.name, finding) != nullptr;
  }

  const Policy& policy_;
  OldRole role_;
  bool are_batches_;
  bool are_dealt_anew_;
  std::set<CauseId> old_causes_;
};

}  // namespace

DiffTally diff_tally_of(const OutcomeSource& before, const OutcomeSource& after, const Policy& policy, OldRole role) {
  const std::vector<int> partners = partners_of(before, after);
  DiffReader reader(policy, role, !before.is_report && !after.is_report, do_targets_scatter(before, after, partners));
  DiffTally& tally = reader.tally;
  std::vector<bool> is_read(after.names.size());
  for (int i = 0; i < std::ssize(before.names); ++i) {
    const std::optional<LevelOutcome> old = before.read(i);
    if (!old) {
      tally.missing_old.add(before.names[i]);
      continue;
    }
    reader.add_old(*old);
    const std::optional<LevelOutcome> now = partners[i] < 0 ? std::nullopt : after.read(partners[i]);
    if (!now) continue;
    is_read[partners[i]] = true;
    reader.add_pair(*old, *now);
  }
  for (int i = 0; i < std::ssize(after.names); ++i) {
    if (is_read[i]) continue;
    if (const std::optional<LevelOutcome> now = after.read(i)) {
      // A file that joins the others is no sample of a generator, so its errors are its own.
      reader.add_unpaired(*now, after.has_files && tally.comparison.paired > 0);
    } else {
      tally.missing_new.add(after.names[i]);
    }
  }
  tally.comparison.only_old = tally.old.levels - tally.comparison.paired;
  tally.comparison.only_new = tally.unpaired.levels;
  return std::move(tally);
}

}  // namespace levelproof
