// Implements `merge`, which joins the shards of a batch and reports those that are missing or do not match.
#include <fmt/format.h>

#include "app/batch/conclusion.h"
#include "app/batch/plan_json.h"
#include "app/batch/sources.h"
#include "app/commands/commands.h"
#include "level/profile/profile_toml.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_shards_named = 20;

struct ShardFolder {
  std::string folder;
  std::string id;
  int shard;
};

// Shards of the same settings and levels.
struct ShardFamily {
  BatchPlan plan;
  std::vector<ShardFolder> members;
};

// A plan names every level of the batch, so only one is held for each family.
std::vector<ShardFamily> families_in(const Options& options, std::vector<std::string>& problems) {
  std::vector<ShardFamily> families;
  for (const std::string& folder : options.batch.inputs) {
    std::error_code ignored;
    if (fs::equivalent(folder, options.out, ignored))
      throw InputError(fmt::format("{}: a shard cannot also be --out", folder));
    try {
      BatchPlan plan = load_plan(folder);
      const ShardFolder member{folder, plan.id, plan.shard};
      const auto family = std::ranges::find_if(
          families, [&](const ShardFamily& known) { return difference_between(known.plan, plan).empty(); });
      if (family == families.end()) {
        families.push_back({std::move(plan), {member}});
        continue;
      }
      if (plan.policy != family->plan.policy)
        problems.push_back(fmt::format("{} is mismatched: its gates or waivers are not those of {}", folder,
                                       family->members.front().folder));
      family->members.push_back(member);
    } catch (const InputError& error) {
      problems.push_back(fmt::format("{} is left out: {}", folder, error.what()));
    }
  }
  if (families.empty()) throw InputError(fmt::format("there is no batch to merge; {}", problems.front()));
  return families;
}

// The largest family is taken for the one that was meant.
ShardFamily choose_among(std::vector<ShardFamily> families, std::vector<std::string>& problems) {
  const auto chosen =
      std::ranges::max_element(families, {}, [](const ShardFamily& family) { return family.members.size(); });
  for (const ShardFamily& family : families) {
    if (&family == &*chosen) continue;
    for (const ShardFolder& member : family.members) {
      problems.push_back(fmt::format("shard {}/{} in {} is mismatched, and is left out: {}", member.shard,
                                     family.plan.shards, member.folder, difference_between(chosen->plan, family.plan)));
    }
  }
  std::ranges::stable_sort(chosen->members, {}, &ShardFolder::shard);
  return std::move(*chosen);
}

void name_missing_and_doubled(const ShardFamily& family, std::vector<std::string>& problems) {
  std::map<int, std::vector<std::string>> by_shard;
  for (const ShardFolder& member : family.members) by_shard[member.shard].push_back(member.folder);
  std::size_t missing = 0;
  for (int shard = 0; shard < family.plan.shards; ++shard) {
    const std::vector<std::string>& folders = by_shard[shard];
    const std::string name = fmt::format("shard {}/{}", shard, family.plan.shards);
    if (folders.empty() && ++missing <= max_shards_named) problems.push_back(name + " is missing");
    if (folders.size() > 1)
      problems.push_back(fmt::format("{} is doubled, and counts once: {}", name, fmt::join(folders, ", ")));
  }
  if (missing > max_shards_named)
    problems.push_back(fmt::format("{} more shards are missing", missing - max_shards_named));
}

Policy policy_for(const ShardFamily& family, const Options& options) {
  for (const std::string& assignment : options.overrides) {
    if (!is_in_policy_table(assignment))
      throw InputError(fmt::format("--set {}: merge checks no level, so only gates and diff can be set", assignment));
  }
  if (!options.profile.empty()) return policy_of(options);
  Policy policy = with_overrides(parse_policy(family.members.front().folder, family.plan.policy), options.overrides);
  policy.today = date_of(options);
  return policy;
}

void copy_kept(const ShardFolder& member, int level, const BatchStore& store, const FailureKeeper& keeper) {
  const fs::path from = fs::path(member.folder) / kept_folder_of(store.plan(), level);
  std::error_code error;
  if (!fs::is_directory(from, error)) return;
  const fs::path copy = store.scratch() / "kept";
  fs::copy(from, copy, fs::copy_options::recursive, error);
  if (error) throw InputError(fmt::format("{}: it cannot be copied: {}", from.string(), error.message()));
  keeper.place(level, copy);
}

void copy_shards(ShardFamily family, const BatchStore& store, FailureKeeper& keeper,
                 std::vector<std::string>& problems) {
  std::vector<bool> is_done(family.plan.names.size());
  for (const ShardFolder& member : family.members) {
    family.plan.shard = member.shard;
    int absent = 0;
    for (int level = family.plan.begin(); level < family.plan.end(); ++level) {
      const std::optional<LevelOutcome> outcome = load_result(member.folder, family.plan, level);
      if (!outcome) ++absent;
      if (!outcome || is_done[level]) continue;
      is_done[level] = true;
      if (keeper.wants(level, *outcome)) copy_kept(member, level, store, keeper);
      store.save(level, *outcome);
      keeper.note(level, *outcome);
    }
    if (absent == 0) continue;
    problems.push_back(fmt::format("shard {}/{} in {} is not finished: {} of its {} results are missing", member.shard,
                                   family.plan.shards, member.folder, absent, family.plan.end() - family.plan.begin()));
  }
}

}  // namespace

ExitCode run_merge(const Options& options) {
  require_conclusion_inputs(options);
  std::vector<std::string> problems;
  ShardFamily family = choose_among(families_in(options, problems), problems);
  name_missing_and_doubled(family, problems);

  BatchPlan whole = family.plan;
  whole.id = family.members.front().id;
  whole.shard = 0;
  whole.shards = 1;
  const Policy policy = policy_for(family, options);
  whole.policy = policy_toml(policy);

  const BatchStore store(options.out, std::move(whole), options.batch);
  FailureKeeper keeper(store, policy, options.batch);
  copy_shards(std::move(family), store, keeper, problems);
  return conclude(store, summary_of(outcomes_in(store.folder(), store.plan()), policy, std::move(problems)),
                  keeper.folders(), policy, options);
}

}  // namespace levelproof
