#include "metrics/findings/lack_of_room.h"

#include <fmt/core.h>

#include "agents/character/proxy_body.h"
#include "level/positions.h"
#include "metrics/findings/objects.h"

namespace levelproof {
namespace {

constexpr double probe_radius_m = 0.01;
constexpr double probe_pitch_m = 0.02;
// Two surfaces make an opening if their normals are within 25 degrees of opposite.
constexpr double opposite_sides = -0.9;
constexpr double upright_slope_deg = 85;
constexpr double upright_normal_y = 0.7;

// Of the solids within `range` of the capsule, nearest first.
std::vector<Contact> contacts_of(const World& world, const WorldState& state, const Capsule& capsule, const Vec3& feet,
                                 double range) {
  std::vector<const Triangle*> near;
  world.gather(capsule.bounds_at(feet).grown(range), state, near);
  std::vector<Contact> contacts;
  contacts.reserve(near.size());
  for (const Triangle* triangle : near) contacts.push_back(nearest_contact(*triangle, capsule, feet));
  std::ranges::stable_sort(contacts, {}, &Contact::gap);
  return contacts;
}

std::optional<Obstacle> opening_at(const World& world, const WorldState& state, const Vec3& point, double radius) {
  std::vector<Contact> contacts = contacts_of(world, state, {0, 0}, point, 2 * radius);
  // What lies behind a nearer surface is no side of the opening.
  std::vector<Contact> sides;
  for (const Contact& contact : contacts) {
    const auto hides = [&](const Contact& side) {
      return dot(contact.point - side.point, side.normal) < probe_pitch_m / 2;
    };
    if (std::ranges::none_of(sides, hides)) sides.push_back(contact);
  }
  std::optional<Obstacle> tightest;
  for (const Contact& one : sides) {
    for (const Contact& other : sides) {
      if (dot(one.normal, other.normal) > opposite_sides) continue;
      const bool is_low = std::abs(one.normal.y) > upright_normal_y;
      const Obstacle opening{is_low ? Limit::Headroom : Limit::Width,
                             lerp(one.point, other.point, 0.5),
                             one.gap + other.gap,
                             2 * radius,
                             {{one.point, other.point}}};
      // A square window is called narrow.
      if (!tightest || opening.measured < tightest->measured + (is_low ? -1 : 1) * height_tolerance_m)
        tightest = opening;
    }
  }
  return tightest;
}

Cause cause_of_nearness(const Contact& nearest, const Body& body, const Level& level, std::string_view body_name) {
  const double clearance = std::max(nearest.gap, 0.0);
  // A box can be blocked by its corners alone.
  const double needed = clearance < body.radius ? body.radius : outer_radius_of(body);
  const bool is_overhead = std::abs(nearest.normal.y) > upright_normal_y && body.moves == Locomotion::Fly;
  const std::vector<std::string> objects = objects_at(level, {&nearest.point, 1});
  return {.kind = is_overhead ? CauseKind::TooLow : CauseKind::TooNarrow,
          .position = nearest.point,
          .measured = 2 * clearance,
          .needed = 2 * needed,
          .description = fmt::format("{} at {} is {:.2f} m away, {} needs {:.2f} m",
                                     objects.empty() ? "the solid" : objects.front(),
                                     format_position(level.frame, nearest.point), clearance, body_name, needed),
          .objects = objects};
}

}  // namespace

std::optional<Obstacle> tightest_opening(const World& world, const WorldState& state, std::span<const Vec3> line,
                                         double radius) {
  std::optional<Obstacle> tightest;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const int count = 1 + static_cast<int>(distance(line[i - 1], line[i]) / probe_pitch_m);
    for (int k = 0; k < count; ++k) {
      const std::optional<Obstacle> here =
          opening_at(world, state, lerp(line[i - 1], line[i], 1.0 * k / count), radius);
      if (here && (!tightest || here->measured < tightest->measured - 1e-6)) tightest = here;
    }
  }
  return tightest;
}

Cause cause_of_blocked_spawn(const World& world, const WorldState& state, const Body& body, const Vec3& spawn,
                             const Level& level, std::string_view body_name) {
  Body probe = body;
  probe.radius = probe_radius_m;
  probe.height = 2 * probe_radius_m;
  CharacterController controller(world, state, probe);
  const std::optional<BodyState> floor = controller.settle(spawn);
  const bool flies = body.moves == Locomotion::Fly;
  const auto sealed = [&](const char* why) { return Cause{CauseKind::Sealed, spawn, 0, 2 * body.radius, why}; };
  if (!floor || (flies && world.inside_solid(spawn, state))) {
    Cause cause = sealed("");
    cause.objects = objects_around(level, spawn + up(probe_radius_m));
    if (cause.objects.empty()) cause.objects = objects_at(level, std::array{spawn + up(body.radius)});
    cause.description = fmt::format("it is inside a solid{}; if that is a room, its faces must look inwards",
                                    cause.objects.empty() ? "" : ", " + cause.objects.front());
    return cause;
  }
  if (flies ? world.inside_kill_volume(spawn) : floor->fate == Fate::Killed) return sealed("the body dies there");
  if (!flies && !floor->is_standing()) return sealed("there is no floor under it");

  const std::optional<SweepHit> below =
      flies ? std::nullopt : controller.first_hit(spawn + up(body.step), up(floor->feet.y - spawn.y - 2 * body.step));
  if (below && below->contact.normal.y > 0 && !Footing(body).is_walkable(*below->triangle)) {
    const double slope = degrees(std::acos(std::abs(below->triangle->normal.y)));
    if (slope < upright_slope_deg)
      return cause_of(
          {Limit::Slope, below->contact.point, slope, body.max_slope, {{below->contact.point, below->contact.point}}},
          level, body_name);
  }

  const double height = std::min(height_of(body), body.crouch_height > 0 ? body.crouch_height : infinity);
  const std::optional<SweepHit> ceiling =
      floor->is_standing() ? controller.first_hit(floor->feet, up(height - probe.height)) : std::nullopt;
  if (ceiling)
    return cause_of({Limit::Headroom,
                     floor->feet,
                     ceiling->contact.point.y - floor->feet.y,
                     height,
                     {{ceiling->contact.point, ceiling->contact.point}}},
                    level, body_name);

  const double inset = std::min(body.radius, height / 2);
  const bool is_aloft = flies && (!floor->is_standing() || spawn.y > floor->feet.y + inset);
  const Vec3 base = is_aloft ? spawn : floor->feet + up(inset);
  for (const Contact& contact : contacts_of(world, state, {0, height - 2 * inset}, base, outer_radius_of(body))) {
    const bool is_side =
        std::abs(contact.normal.y) < upright_normal_y && contact.point.y > base.y - inset + probe_radius_m;
    if (contact.gap < (is_side ? outer_radius_of(body) : inset - height_tolerance_m))
      return cause_of_nearness(contact, body, level, body_name);
  }
  return sealed("the body finds no footing there");
}

}  // namespace levelproof
