#include "reports/batch/summary/causes.h"

#include "level/naming/naming.h"
#include "reports/text/priorities.h"

namespace levelproof {
namespace {

constexpr std::size_t max_levels_listed = 50;
constexpr std::size_t max_assets_listed = 20;

constexpr std::array<std::pair<std::string_view, std::string_view>, 10> process_headlines{{
    {"generator-failed", "Mend a crash of the generator"},
    {"generator-timeout", "Find where the generator hangs"},
    {"generator-memory", "Find where the generator runs out of memory"},
    {"no-level", "Make the generator write its level"},
    {"unreadable-level", "Mend a level that cannot be read"},
    {"not-deterministic", "Make the generator depend on its seed alone"},
    {"check-crashed", "Report a crash of levelproof"},
    {"check-timeout", "Give the checks more time, with --timeout"},
    {"check-memory", "Give the checks more memory, with --memory"},
    {"undecided", "See what kept a check from deciding"},
}};

// By the code, or else by the kind of the cause.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> asset_effects{{
    {"spawn-blocked", "blocks a spawn"},
    {"marginal", "leaves under 3 cm to spare"},
    {"too-narrow", "narrows an opening"},
    {"too-low", "leaves too little headroom"},
    {"too-high", "makes a ledge or a drop too high"},
    {"too-steep", "is too steep"},
    {"too-far", "borders a gap that is too wide"},
    {"locked", "stays shut"},
    {"sealed", "blocks the way"},
}};

std::string effect_of(const LevelFinding& finding) {
  for (const auto& [key, words] : asset_effects) {
    if (key == finding.code || key == finding.obstacle) return std::string(words);
  }
  return "is involved";
}

std::string headline_for(const LevelFinding& brief) {
  for (const auto& [code, words] : process_headlines) {
    if (code == brief.code) return std::string(words);
  }
  Finding finding{.code = brief.code, .body = brief.body};
  for (int i = 0; i <= static_cast<int>(CauseKind::Sealed); ++i) {
    const auto kind = static_cast<CauseKind>(i);
    if (name_of(kind) == brief.obstacle) finding.cause = Cause{.kind = kind};
  }
  return headline_of(finding);
}

}  // namespace

std::vector<const LevelFinding*> causes_in(const LevelOutcome& outcome, const Policy& policy) {
  std::vector<const LevelFinding*> causes;
  for (const LevelFinding& finding : outcome.findings) {
    if (finding.severity == Severity::Error && waiver_for(policy, outcome.name, finding) == nullptr)
      causes.push_back(&finding);
  }
  if (outcome.status == LevelStatus::Crashed) {
    for (const LevelFinding& doubt : outcome.doubts) causes.push_back(&doubt);
  }
  return causes;
}

void CauseTally::add(const LevelOutcome& outcome, const LevelFinding& finding, const Waiver* waiver) {
  const std::string key = cause_key(finding);
  auto& [group, last_level, assets] = entries_[{key, waiver == nullptr ? "" : waiver->reason}];
  if (group.count == 0) {
    group = {.key = key, .code = finding.code, .headline = headline_for(finding)};
    if (waiver != nullptr) std::tie(group.reason, group.expires) = std::tie(waiver->reason, waiver->expires);
  }
  ++group.findings;
  if (!finding.objects.empty()) {
    const std::string name = asset_of(finding.objects.front());
    AssetCount& asset = assets.try_emplace(name, AssetCount{name, effect_of(finding)}).first->second;
    if (std::exchange(asset.level, outcome.name) != outcome.name) ++asset.count;
  }
  if (last_level == outcome.name) return;
  last_level = outcome.name;
  if (++group.count == 1 || outcome.triangles < group.example.triangles)
    group.example = {outcome.name, outcome.triangles, finding.message, finding.fingerprint, outcome.standard_error};
  if (group.levels.size() < max_levels_listed) group.levels.push_back(outcome.name);
}

std::vector<CauseGroup> CauseTally::groups(const OutcomeSource& source) const {
  std::vector<CauseGroup> groups;
  for (const auto& entry : entries_) {
    CauseGroup& group = groups.emplace_back(entry.second.group);
    if (source.command) group.example.command = source.command(group.example.level);
    for (const auto& [name, asset] : entry.second.assets) group.assets.push_back(asset);
    std::ranges::stable_sort(group.assets, std::greater(), &AssetCount::count);
    group.assets.resize(std::min(group.assets.size(), max_assets_listed));
  }
  std::ranges::stable_sort(groups, std::greater(), &CauseGroup::count);
  return groups;
}

}  // namespace levelproof
