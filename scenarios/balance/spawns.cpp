// Reports rival spawns that see each other within weapon range: `spawn-exposed`.
#include <fmt/core.h>

#include "core/text.h"
#include "scenarios/balance/stages.h"

namespace levelproof {
namespace {

constexpr double chest_share = 0.7;
// Keeps rays off the corners of a level built on a grid.
constexpr Vec3 off_grid_m{1.3e-3, 0, 0.7e-3};

struct Exposure {
  int own = -1;  // the nearest pair, as indices of spawn poses
  int other = -1;
  double apart = infinity;  // m
  int pairs = 0;
};

bool sees_body(const TacticalMap& map, const Vec3& from, const Vec3& to) {
  const double eye = map.eyes().standing;
  return map.lines().sees(from + up(eye) + off_grid_m, to + up(eye) + off_grid_m) ||
         map.lines().sees(from + up(eye) + off_grid_m, to + up(eye * chest_share) + off_grid_m);
}

Exposure exposure_of(const BalanceContext& context, const SpawnGroup& group, const SpawnGroup& rival) {
  Exposure found;
  for (int own = 0; own < std::ssize(group.spawn_poses); ++own) {
    for (int other = 0; other < std::ssize(rival.spawn_poses); ++other) {
      const Vec3& a = group.spawn_poses[own].state.feet;
      const Vec3& b = rival.spawn_poses[other].state.feet;
      const double apart = distance(a, b);
      if (apart > context.workspace.profile().bots.range) continue;
      if (!sees_body(context.map(), a, b) && !sees_body(context.map(), b, a)) continue;
      found = apart < found.apart ? Exposure{own, other, apart, found.pairs} : found;
      ++found.pairs;
    }
  }
  return found;
}

void report_exposure(const BalanceContext& context, const SpawnGroup& group, const SpawnGroup& rival,
                     const Exposure& exposure) {
  const Marker& own = *group.spawns[exposure.own];
  const Marker& other = *rival.spawns[exposure.other];
  const Vec3 eye = up(context.map().eyes().standing);
  const Vec3& a = group.spawn_poses[exposure.own].state.feet;
  const Vec3& b = rival.spawn_poses[exposure.other].state.feet;
  const bool is_glass = context.map().lines().sees(a + eye, b + eye) && !context.map().lines().shoots(a + eye, b + eye);
  const std::string more =
      exposure.pairs > 1 ? fmt::format(", as do {} of their spawns", counted(exposure.pairs - 1, "more pair")) : "";
  context.warn("spawn-exposed", own.name, own.position,
               fmt::format("{} and {} see each other{} from {:.1f} m, within the weapon's {} m{}. Put a screen on the "
                           "line from {} to {}",
                           own.name, other.name, is_glass ? " through glass" : "", exposure.apart,
                           format_number(context.workspace.profile().bots.range), more, context.at(a + eye),
                           context.at(b + eye)));
}

}  // namespace

// Each pair of teams gets a finding. A rival spawn with no team gets one, for the nearest spawn that it sees.
void check_spawns(BalanceContext& context) {
  const std::vector<SpawnGroup>& groups = context.field.groups();
  const bool are_rivals = context.are_spawns_rivals();
  int pairs = 0;
  for (auto group = groups.begin(); group != groups.end(); ++group) {
    std::vector<std::pair<Exposure, const SpawnGroup*>> seen;
    for (auto rival = group + 1; rival != groups.end(); ++rival) {
      const Exposure exposure = exposure_of(context, *group, *rival);
      pairs += exposure.pairs;
      if (exposure.pairs > 0 && are_rivals) seen.emplace_back(exposure, &*rival);
    }
    std::ranges::stable_sort(seen, {}, [](const auto& entry) { return entry.first.apart; });
    if (!context.field.has_teams() && !seen.empty()) seen.resize(1);
    for (const auto& [exposure, rival] : seen) report_exposure(context, *group, *rival, exposure);
  }
  context.set_metric("exposed_spawn_pairs", pairs);
  if (are_rivals || pairs == 0) return;
  context.output.notes.push_back(
      {NoteKind::Remark,
       fmt::format("spawns see each other ({}), but are not taken to be rivals; if they are, give them teams",
                   counted(pairs, "pair"))});
}

}  // namespace levelproof
