#include "scenarios/creatures/encounter_clock.h"

#include <utility>

namespace levelproof {
namespace {

// A creature is stuck while it makes less than this share of its speed, measured over a second plus the time that it
// takes to turn round.
constexpr double min_speed_share = 0.05;
constexpr int max_idle_checks = 3;
constexpr double time_allowed_factor = 6;
constexpr double min_time_allowed_s = 20;
constexpr int ticks_per_clearance = 3;
constexpr double wall_normal_y = 0.5;
constexpr Vec3 kept_margin_m{1, 0.3, 1};

}  // namespace

EncounterClock::EncounterClock(const Environment& environment, const Creature& creature, const Sortie& sortie,
                               double shortest_time)
    : creature_(creature),
      near_(environment.world, environment.doors, kept_margin_m),
      result_{sortie, {}, clearance_range_m},
      time_allowed_(min_time_allowed_s + time_allowed_factor * (shortest_time + 1) *
                                             std::max(1.0, Body{}.turn_rate / environment.body.turn_rate)),
      ticks_per_check_(static_cast<int>((1 + 180 / environment.body.turn_rate) * ticks_per_second)),
      mark_(creature.feet()),
      has_stopped_(!sortie.has_route) {
  result_.sortie.start = result_.sortie.end = creature.feet();
  result_.sortie.shortest_time = sortie.has_route ? shortest_time : 0;
}

// The ground that a body lies or steps on does not count as a wall.
void EncounterClock::measure_clearance() {
  double& least = result_.min_clearance;
  if (least <= 0) return;
  const Body& body = creature_.body();
  const Vec3 feet = creature_.feet();
  const std::optional<Cuboid> box = body.moves == Locomotion::Crawl ? creature_.figure().box : std::nullopt;
  const Capsule capsule{body.radius, height_of(body)};
  for (const Triangle* triangle : near_.in((box ? box->bounds() : capsule.bounds_at(feet)).grown(least))) {
    const bool is_ground = std::abs(triangle->normal.y) > wall_normal_y ||
                           triangle->bounds.max.y <= feet.y + body.step + outer_radius_of(body);
    if (body.moves != Locomotion::Fly && is_ground) continue;
    const double gap = box ? separation(*triangle, *box) : nearest_contact(*triangle, capsule, feet).gap;
    least = std::min(least, std::max(gap, 0.0));
  }
}

void EncounterClock::tick(bool is_done) {
  Sortie& sortie = result_.sortie;
  sortie.time = ++result_.ticks * tick_s;
  sortie.end = creature_.feet();
  if (result_.ticks % ticks_per_clearance == 0) measure_clearance();
  if (result_.ticks % ticks_per_check_ == 0) {
    const double seconds = ticks_per_check_ * tick_s;
    const double moved = distance(std::exchange(mark_, sortie.end), sortie.end);
    idle_checks_ = moved < min_speed_share * creature_.body().speed * seconds ? idle_checks_ + 1 : 0;
    sortie.stuck_time += idle_checks_ > 0 ? seconds : 0;
  }
  sortie.is_done = is_done;
  sortie.ends_stuck =
      !is_done && (idle_checks_ >= max_idle_checks || sortie.time > time_allowed_ || !creature_.is_alive());
  has_stopped_ = is_done || sortie.ends_stuck;
  if (has_stopped_) result_.log = creature_.log();
}

}  // namespace levelproof
