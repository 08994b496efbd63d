// Spawns that see each other.
#include <fmt/core.h>

#include "core/text.h"
#include "scenarios/balance/stages.h"

namespace levelproof {
namespace {

constexpr double chest_share = 0.7;
// Keeps rays off the corners of a level built on a grid.
constexpr Vec3 off_grid_m{1.3e-3, 0, 0.7e-3};

struct Exposure {
  int own = -1;  // the nearest two posts
  int other = -1;
  double apart = infinity;  // m
  int pairs = 0;
};

bool sees_body(const Arena& arena, const Vec3& from, const Vec3& to) {
  const double eye = arena.eyes().standing;
  return arena.lines().sees(from + up(eye) + off_grid_m, to + up(eye) + off_grid_m) ||
         arena.lines().sees(from + up(eye) + off_grid_m, to + up(eye * chest_share) + off_grid_m);
}

Exposure exposure_of(const Weighing& weighing, const Camp& camp, const Camp& rival) {
  Exposure found;
  for (int own = 0; own < std::ssize(camp.posts); ++own) {
    for (int other = 0; other < std::ssize(rival.posts); ++other) {
      const Vec3& a = camp.posts[own].state.feet;
      const Vec3& b = rival.posts[other].state.feet;
      const double apart = distance(a, b);
      if (apart > weighing.workspace.profile().bots.range) continue;
      if (!sees_body(weighing.arena(), a, b) && !sees_body(weighing.arena(), b, a)) continue;
      found = apart < found.apart ? Exposure{own, other, apart, found.pairs} : found;
      ++found.pairs;
    }
  }
  return found;
}

void raise(const Weighing& weighing, const Camp& camp, const Camp& rival, const Exposure& exposure) {
  const Marker& own = *camp.spawns[exposure.own];
  const Marker& other = *rival.spawns[exposure.other];
  const Vec3 eye = up(weighing.arena().eyes().standing);
  const Vec3& a = camp.posts[exposure.own].state.feet;
  const Vec3& b = rival.posts[exposure.other].state.feet;
  const bool is_glass =
      weighing.arena().lines().sees(a + eye, b + eye) && !weighing.arena().lines().shoots(a + eye, b + eye);
  const std::string more =
      exposure.pairs > 1 ? fmt::format(", as do {} of their spawns", counted(exposure.pairs - 1, "more pair")) : "";
  weighing.warn("spawn-exposed", own.name, own.position,
                fmt::format("{} and {} see each other{} from {:.1f} m, within the weapon's {} m{}. Put a screen on the "
                            "line from {} to {}",
                            own.name, other.name, is_glass ? " through glass" : "", exposure.apart,
                            format_number(weighing.workspace.profile().bots.range), more, weighing.at(a + eye),
                            weighing.at(b + eye)));
}

}  // namespace

// Every two teams get a finding. A plain spawn gets one, for the nearest that it sees.
void check_spawns(Weighing& weighing) {
  const std::vector<Camp>& camps = weighing.field.camps();
  int pairs = 0;
  for (auto camp = camps.begin(); camp != camps.end(); ++camp) {
    std::vector<std::pair<Exposure, const Camp*>> seen;
    for (auto rival = camp + 1; rival != camps.end(); ++rival) {
      const Exposure exposure = exposure_of(weighing, *camp, *rival);
      pairs += exposure.pairs;
      if (exposure.pairs > 0) seen.emplace_back(exposure, &*rival);
    }
    std::ranges::stable_sort(seen, {}, [](const auto& entry) { return entry.first.apart; });
    if (!weighing.field.has_teams() && !seen.empty()) seen.resize(1);
    for (const auto& [exposure, rival] : seen) raise(weighing, *camp, *rival, exposure);
  }
  weighing.set_metric("exposed_spawn_pairs", pairs);
}

}  // namespace levelproof
