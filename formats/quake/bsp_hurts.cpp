// Imports what hurts a player in Quake 3. Damage is not played, so all of it kills, and where a player might live
// through it, that is an easing.
#include <fmt/core.h>

#include "core/text.h"
#include "formats/quake/bsp_scene.h"
#include "level/mesh/convex_hull.h"
#include "level/mesh/topology.h"

namespace levelproof {
namespace {

constexpr unsigned hurt_starts_off = 1;
constexpr unsigned hurts_slowly = 16;
constexpr unsigned laser_starts_on = 1;
constexpr double default_hurt_damage = 5;
constexpr double player_health = 100;
constexpr double hurt_period_s = 0.1;
constexpr double slow_hurt_period_s = 1;
constexpr double laser_range_units = 2048;

// The first hit comes at once. A player who dies within one fast period gets no further than its own width.
std::string why_weak(double damage, double period) {
  if (damage >= player_health || (2 * damage >= player_health && period <= hurt_period_s)) return "";
  return fmt::format(R"(is taken to kill, but does only {} damage a second; give it "dmg" "1000")",
                     format_number(damage / period));
}

// Each firing switches it. Returns whether it is on, and whether it may be off again. A button can be left alone.
std::pair<bool, bool> state_of(bool starts_on, const std::vector<BspFiring>& causes) {
  bool is_on = starts_on;
  bool is_switched = false;
  bool is_switched_unasked = false;
  for (const BspFiring& cause : causes) {
    const std::string kind = cause.source->kind();
    is_on ^= kind == "trigger_always";
    is_switched |= kind != "trigger_always";
    is_switched_unasked |= kind != "trigger_always" && kind != "func_button";
  }
  return {is_on || is_switched_unasked, is_switched};
}

constexpr std::string_view switched_clause = "is taken to be on, but is switched on and off; take away its targetname";

}  // namespace

void BspScene::add_kill(const BspEntity& entity, std::vector<Shape> shapes, const std::string& team,
                        const std::string& why_survivable) {
  Guess guess = guess_about(entity, why_survivable);
  for (Shape& shape : shapes) {
    const std::string name = name_of_part(entity.name(), names_used_[entity.index]++);
    scene_.volumes.push_back({.name = name, .shape = std::move(shape), .rule = "class " + entity.kind(), .team = team});
    guess.other_volumes.push_back({.name = name});
  }
  if (!why_survivable.empty() && !shapes.empty()) scene_.easings.push_back(std::move(guess));
}

// Lava and slime take seconds to kill, and are swum like water until then. One easing serves all the brushes of each.
void BspScene::add_liquid(const BspShader& shader, int brush, Shape shape) {
  const std::string liquid = shader.is(BspShader::lava) ? "lava" : shader.is(BspShader::slime) ? "slime" : "water";
  Volume volume{fmt::format("{}_brush_{}", liquid, brush), VolumeKind::Water, std::move(shape), liquid + " brush"};
  if (liquid != "water") {
    auto guess = std::ranges::find(scene_.easings, liquid, [](const Guess& each) { return each.doubt.subject; });
    if (guess == scene_.easings.end()) {
      guess = scene_.easings.insert(
          guess,
          Guess{
              .doubt = {
                  "unreachable", liquid, bounds_of(volume.shape).centre(),
                  fmt::format(
                      R"({} is taken to kill, but a player lives in it for seconds; fill it with a trigger_hurt of "dmg" "1000")",
                      liquid),
                  DoubtKind::Ambiguous}});
    }
    guess->other_volumes.push_back(volume);
    volume.kind = VolumeKind::Kill;
  }
  scene_.volumes.push_back(std::move(volume));
}

void BspScene::add_hurt(const BspEntity& entity) {
  const auto [is_on, is_switched] = state_of(!entity.has_flag(hurt_starts_off), wiring_.causes_of(entity));
  const double damage = entity.is_set("dmg") ? std::trunc(entity.number("dmg")) : default_hurt_damage;
  if (!is_on) return;
  add_kill(entity, shapes_of(entity), "",
           is_switched ? std::string(switched_clause)
                       : why_weak(damage, entity.has_flag(hurts_slowly) ? slow_hurt_period_s : hurt_period_s));
}

// The beam runs towards its target, and on to the first solid.
void BspScene::add_laser(const BspEntity& entity) {
  const auto [is_on, is_switched] = state_of(entity.has_flag(laser_starts_on), wiring_.causes_of(entity));
  const std::vector<const BspEntity*>& aims = wiring_.targets_of(entity);
  const Vec3 from = entity.triple("origin");
  const Vec3 way =
      (aims.empty() ? entity.direction() : normalized(position_of(*aims.front()) - from)) * laser_range_units;
  if (!is_on || !is_finite(from + way)) return;
  const Vec3 to = from + way * solids_.trace(from, from + way, {}).share;
  Shape ends = box_shape(Box{from, from}.grown(0.5));
  append(ends, box_shape(Box{to, to}.grown(0.5)));
  add_kill(entity, {convex_hull_of(ends.vertices)}, "",
           is_switched ? std::string(switched_clause) : why_weak(std::max(1.0, entity.number("dmg")), hurt_period_s));
}

}  // namespace levelproof
