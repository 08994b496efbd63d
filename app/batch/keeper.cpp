#include "app/batch/keeper.h"

#include "app/batch/sources.h"
#include "app/files.h"
#include "reports/batch/diff/diff.h"
#include "reports/batch/diff/pairing.h"
#include "reports/batch/summary/causes.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

OutcomeSource batch_of_one(const LevelOutcome& outcome) {
  return {.names = {"level"}, .read = [&outcome](int) { return std::optional(outcome); }};
}

// The comparison decides what is new, so that the kept levels are those that it names. A crashed check is a doubt.
std::set<std::string> causes_known_from(const LevelOutcome& before, const LevelOutcome& after, const Policy& policy) {
  std::set<std::string> known;
  for (const LevelFinding& finding : after.findings) known.insert(cause_key(finding));
  for (const LevelFinding& doubt : before.doubts) known.insert(cause_key(doubt));
  for (const FindingChange& change :
       comparison_of(batch_of_one(before), batch_of_one(after), policy, OldRole::Baseline).findings) {
    if (change.state == FindingState::New && change.finding.severity == Severity::Error)
      known.erase(cause_key(change.finding));
  }
  return known;
}

}  // namespace

KeepReason KeepRule::reason_for(const LevelOutcome& outcome, const Policy& policy) const {
  const std::optional<LevelOutcome> before = partner.empty() ? std::nullopt : read_outcome(partner);
  const std::set<std::string> known = before ? causes_known_from(*before, outcome, policy) : old_causes;
  KeepReason fresh{.is_new = true};
  KeepReason old;
  for (const LevelFinding* cause : causes_in(outcome, policy)) {
    const bool is_known = known.contains(cause_key(*cause)) && !has_lapsed_waiver(policy, outcome.name, *cause);
    (is_known ? old : fresh).causes.push_back(cause_key(*cause));
  }
  return fresh.causes.empty() ? old : fresh;
}

bool KeepRule::wants(int level, const LevelOutcome& outcome, const Policy& policy) const {
  if (!is_open || causes_in(outcome, policy).empty()) return false;
  const KeepReason reason = reason_for(outcome, policy);
  if (has_room || (reason.is_new && keeps_known)) return true;
  const SmallestKept& smallest = reason.is_new ? smallest_new : smallest_known;
  return (reason.is_new || keeps_known) && std::ranges::any_of(reason.causes, [&](const std::string& key) {
           return !smallest.contains(key) || std::pair(outcome.triangles, level) < smallest.at(key);
         });
}

FailureKeeper::FailureKeeper(const BatchStore& store, Policy policy, const BatchOptions& options)
    : store_(store), policy_(std::move(policy)), most_(options.keep), rule_{.is_open = most_ > 0} {
  if (rule_.is_open && !options.baseline.empty()) read_baseline(options.baseline);
  update_rule();
}

void FailureKeeper::read_baseline(const std::string& path) {
  baseline_ = outcomes_at(path);
  const std::vector<int> partners = partners_of(baseline_, {.names = store_.plan().names});
  for (int index = 0; index < std::ssize(partners); ++index) {
    if (partners[index] >= 0) partners_[partners[index]] = index;
  }
  if (partners_.size() == store_.plan().names.size()) return;
  for (int index = 0; index < std::ssize(partners); ++index) {
    const LevelOutcome old = baseline_.read(index).value_or(LevelOutcome());
    for (const LevelFinding& finding : old.findings) {
      if (finding.severity == Severity::Error) rule_.old_causes.insert(cause_key(finding));
    }
    for (const LevelFinding& doubt : old.doubts) {
      if (old.status == LevelStatus::Crashed) rule_.old_causes.insert(cause_key(doubt));
    }
  }
}

KeepRule FailureKeeper::rule_for(int level) const {
  KeepRule rule = rule_;
  const auto partner = partners_.find(level);
  if (partner == partners_.end()) return rule;
  if (const std::optional<LevelOutcome> old = baseline_.read(partner->second)) rule.partner = outcome_json(*old);
  return rule;
}

bool FailureKeeper::wants(int level, const LevelOutcome& outcome) const {
  return outcome.status != LevelStatus::Passed && rule_for(level).wants(level, outcome, policy_);
}

void FailureKeeper::place(int level, const fs::path& folder) const {
  const fs::path target = store_.folder() / kept_folder_of(store_.plan(), level);
  make_folder(target.parent_path());
  remove_entry(target);
  move_entry(folder, target);
}

void FailureKeeper::note(int level, const LevelOutcome& outcome) {
  if (!path_exists(store_.folder() / kept_folder_of(store_.plan(), level))) return;
  kept_[level] = {outcome.triangles, rule_for(level).reason_for(outcome, policy_)};
  update_rule();
  if (std::ssize(kept_) <= most_) return;
  const auto worth_of = [&](const auto& entry) {
    const KeepReason& reason = entry.second.reason;
    const SmallestKept& smallest = reason.is_new ? rule_.smallest_new : rule_.smallest_known;
    const auto is_example = [&](const std::string& key) { return smallest.at(key).second == entry.first; };
    return std::tuple(reason.is_new, std::ranges::any_of(reason.causes, is_example), -entry.first);
  };
  const int dropped = std::ranges::min_element(kept_, {}, worth_of)->first;
  std::error_code ignored;
  fs::remove_all(store_.folder() / kept_folder_of(store_.plan(), dropped), ignored);
  kept_.erase(dropped);
  update_rule();
}

void FailureKeeper::update_rule() {
  rule_.has_room = std::ssize(kept_) < most_;
  rule_.keeps_known = false;
  rule_.smallest_new.clear();
  rule_.smallest_known.clear();
  for (const auto& [level, failure] : kept_) {
    rule_.keeps_known = rule_.keeps_known || !failure.reason.is_new;
    SmallestKept& by_cause = failure.reason.is_new ? rule_.smallest_new : rule_.smallest_known;
    const std::pair size(failure.triangles, level);
    for (const std::string& key : failure.reason.causes) {
      auto& smallest = by_cause.try_emplace(key, size).first->second;
      smallest = std::min(smallest, size);
    }
  }
}

KeptLevels FailureKeeper::folders() const {
  KeptLevels folders;
  for (const auto& entry : kept_)
    folders[store_.plan().names[entry.first]] = kept_folder_of(store_.plan(), entry.first);
  return folders;
}

}  // namespace levelproof
