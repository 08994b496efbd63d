#include "app/batch/keeper.h"

#include <fmt/core.h>

#include "app/batch/seeds.h"
#include "app/files.h"
#include "core/text.h"
#include "reports/batch/summary/causes.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_folder_stem = 40;

std::vector<std::string> cause_keys_of(const LevelOutcome& outcome, const Policy& policy) {
  const std::vector<const LevelFinding*> causes = causes_in(outcome, policy);
  std::vector<std::string> keys;
  keys.reserve(causes.size());
  for (const LevelFinding* cause : causes) keys.push_back(cause_key(*cause));
  return keys;
}

}  // namespace

bool KeepRule::wants(int level, const LevelOutcome& outcome, const Policy& policy) const {
  return is_open && std::ranges::any_of(cause_keys_of(outcome, policy), [&](const std::string& key) {
           return has_room || !smallest.contains(key) || std::pair(outcome.triangles, level) < smallest.at(key);
         });
}

// A seed may hold any text and some file systems ignore case, so names other than numbers get the level's index too.
std::string kept_folder_of(const BatchPlan& plan, int level) {
  const std::string& name = plan.names.at(level);
  if (whole_number(name) && !name.starts_with('-') && name.size() <= longest_folder_stem) return "kept/" + name;
  std::string stem = (plan.digests.empty() ? name : fs::path(name).stem().string()).substr(0, longest_folder_stem);
  std::ranges::replace_if(stem, std::not_fn(is_alphanumeric), '_');
  return fmt::format("kept/{}-{}", stem, level + 1);
}

FailureKeeper::FailureKeeper(const BatchStore& store, Policy policy, int most)
    : store_(store), policy_(std::move(policy)), most_(most) {
  update_rule();
}

void FailureKeeper::place(int level, const fs::path& folder) const {
  const fs::path target = store_.folder() / kept_folder_of(store_.plan(), level);
  make_folder(target.parent_path());
  std::error_code error;
  fs::remove_all(target, error);
  fs::rename(folder, target, error);
  if (error) throw InputError(fmt::format("{}: the folder cannot be made: {}", target.string(), error.message()));
}

void FailureKeeper::note(int level, const LevelOutcome& outcome) {
  std::error_code ignored;
  if (!fs::exists(store_.folder() / kept_folder_of(store_.plan(), level), ignored)) return;
  kept_[level] = {outcome.triangles, cause_keys_of(outcome, policy_)};
  update_rule();
  if (std::ssize(kept_) <= most_) return;
  const auto is_spare = [&](const auto& entry) {
    return std::ranges::none_of(entry.second.causes,
                                [&](const std::string& key) { return rule_.smallest.at(key).second == entry.first; });
  };
  const auto spare = std::find_if(kept_.rbegin(), kept_.rend(), is_spare);
  const int dropped = (spare == kept_.rend() ? kept_.rbegin() : spare)->first;
  fs::remove_all(store_.folder() / kept_folder_of(store_.plan(), dropped), ignored);
  kept_.erase(dropped);
  update_rule();
}

void FailureKeeper::update_rule() {
  rule_ = {.is_open = most_ > 0, .has_room = std::ssize(kept_) < most_};
  for (const auto& [level, failure] : kept_) {
    const std::pair size(failure.triangles, level);
    for (const std::string& key : failure.causes) {
      auto& smallest = rule_.smallest.try_emplace(key, size).first->second;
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
