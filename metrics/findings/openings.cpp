// Measures the width and the headroom of the openings on a stretch.
#include "metrics/findings/obstacle_sizes.h"

namespace levelproof {
namespace {

// Two walls make an opening if their normals are within 45 degrees of opposite.
constexpr double opposite_walls = -0.7;
constexpr int max_sidesteps = 24;
constexpr std::ptrdiff_t course_ticks = 12;
constexpr double tallest_prop_m = 3;

// The headroom over `floor`, up to where the controller's body, with its feet there, first meets something above.
Obstacle headroom_at(const CharacterController& controller, const Vec3& feet, double floor, const Body& body) {
  const Capsule capsule = capsule_of(controller.body());
  Box above = capsule.bounds_at(feet);
  above.max.y = feet.y + body.height + body.jump_height + body.step;
  Obstacle low{Limit::Headroom, horizontal(feet) + up(floor), infinity, min_height(body)};
  // A kill volume overhead is as good as a ceiling.
  std::vector<const Triangle*> overhead;
  controller.world().gather(above, controller.world_state(), overhead);
  for (const Triangle* triangle : overhead) {
    const BlockedHeights blocked = blocked_heights(*triangle, capsule, feet.x, feet.z, -sample_pitch_m);
    const double headroom = blocked.low - sample_pitch_m + capsule.height - floor;
    if (!blocked.any() || blocked.low < feet.y || headroom >= low.measured) continue;
    low.measured = headroom;
    low.contacts = twice(nearest_point(*triangle, low.position + up(headroom)));
  }
  return low;
}

// The height of the feet at which a flying body would come to rest there, as on the sill of a window.
double sill_under(const CharacterController& controller, const Vec3& feet, const Body& body) {
  const Capsule capsule = capsule_of(controller.body());
  Box below = capsule.bounds_at(feet);
  below.min.y -= body.height;
  double sill = below.min.y;
  for (const Triangle* triangle : solids_in(controller, below)) {
    const BlockedHeights blocked = blocked_heights(*triangle, capsule, feet.x, feet.z, -sample_pitch_m);
    if (blocked.any() && blocked.high <= feet.y) sill = std::max(sill, blocked.high + sample_pitch_m);
  }
  return sill;
}

// On the rim of a sill, a flier is not yet in the window.
bool is_perched(const Body& body, const BodyState& state) {
  return body.flies && state.ground > state.feet.y + height_tolerance_m;
}

// A route by the cells goes in zigzags, so one tick says little about where it leads.
Vec3 course_at(RunPart stretch, std::ptrdiff_t tick) {
  const Vec3& from = stretch[std::max<std::ptrdiff_t>(0, tick - course_ticks)].feet;
  const Vec3& to = stretch[std::min(std::ssize(stretch) - 1, tick + course_ticks)].feet;
  return normalized(horizontal(to - from));
}

// A short route hugs the side of an arch, but the arch is as high as its crown.
void climb_to_crown(const CharacterController& controller, const Vec3& heading, const Body& body, Obstacle& low) {
  CharacterController sidestepper = controller;
  const Vec3 start = low.position;
  for (const double side : {-1, 1}) {
    InputDriver driver(sidestepper, standing_at(start, start.y));
    for (int step = 1; step <= max_sidesteps; ++step) {
      if (!driver.walk_towards(start + left_of(heading) * (side * step * body.radius / 4),
                               InputDriver::Course::Straight))
        break;
      const Vec3& feet = driver.state().feet;
      const Obstacle here = headroom_at(controller, feet, feet.y, body);
      const double headroom = here.measured;
      if (!std::isfinite(headroom) || is_perched(body, driver.state()) || headroom < low.measured - height_tolerance_m)
        break;
      // A round head also gains room by leaving the lintel, which is no higher for that.
      if (ground_below(controller, feet + up(headroom + body.radius), feet.y + headroom / 2).first == nullptr) break;
      if (headroom > low.measured + height_tolerance_m) low = here;
    }
  }
}

// Whether the ground there stands on other ground, as a crate does.
bool is_on_a_prop(const CharacterController& controller, const Vec3& feet) {
  const Box below{feet - up(tallest_prop_m), feet - up(controller.body().radius)};
  return std::ranges::any_of(solids_in(controller, below), [&](const Triangle* triangle) {
    double height = 0;
    return triangle->normal.y > 0 && height_at(*triangle, feet.x, feet.z, height) &&
           below.contains(horizontal(feet) + up(height));
  });
}

}  // namespace

std::optional<Obstacle> measure_width(const CharacterController& controller, RunPart stretch, const Body& body) {
  // A line through the part of the body that is at its full width.
  const double inset = std::min(body.radius, min_height(controller.body()) / 2);
  const Capsule axis{0, min_height(controller.body()) - 2 * inset};
  std::optional<Obstacle> narrowest;
  for_each_sample(stretch, [&](const Vec3& feet, const BodyState&) {
    const Vec3 base = feet + up(inset);
    std::vector<Contact> walls;
    for (const Triangle* triangle :
         solids_in(controller, axis.bounds_at(base).grown({3 * body.radius, 0, 3 * body.radius}))) {
      const Contact contact = nearest_contact(*triangle, axis, base);
      if (std::abs(contact.normal.y) < 0.5) walls.push_back(contact);
    }
    std::ranges::stable_sort(walls, {}, &Contact::gap);
    const auto facing =
        std::ranges::find_if(walls, [&](const Contact& c) { return dot(c.normal, walls[0].normal) < opposite_walls; });
    if (facing == walls.end()) return;
    const Vec3 middle = horizontal(lerp(walls[0].point, facing->point, 0.5)) + up(feet.y);
    keep_harder(narrowest,
                {Limit::Width, middle, walls[0].gap + facing->gap, 2 * body.radius, {{walls[0].point, facing->point}}});
  });
  return narrowest;
}

std::optional<Obstacle> measure_headroom(const CharacterController& controller, RunPart stretch, const Body& body) {
  std::optional<Obstacle> lowest;
  std::optional<Obstacle> lowest_crown;
  for_each_sample(stretch, [&](const Vec3& feet, const BodyState& state) {
    // The tick of a take-off begins on the ground, and the rest of it is in the air.
    const double underfoot = (&state + 1)->is_standing() ? feet.y : state.feet.y;
    const double floor = state.is_standing() ? underfoot
                         : state.mode == MovementMode::Flying || state.is_afloat()
                             ? sill_under(controller, feet, body)
                             : ground_below(controller, feet, std::min(feet.y, state.ground)).second;
    Obstacle low = headroom_at(controller, feet, floor, body);
    if (!std::isfinite(low.measured)) return;
    keep_harder(lowest, low);
    if (!state.is_standing() || floor != feet.y || is_perched(body, state) ||
        low.measured >= (lowest_crown ? lowest_crown->measured : min_height(body)))
      return;
    climb_to_crown(controller, course_at(stretch, &state - stretch.data()), body, low);
    // Where the route is aslant, a step aside can lead out from under the arch.
    if (low.margin() < 0) keep_harder(lowest_crown, low);
  });
  if (lowest_crown) lowest = lowest_crown;
  if (lowest && is_on_a_prop(controller, lowest->position))
    lowest->contacts->back() = ground_at(controller, lowest->position).front();
  return lowest;
}

}  // namespace levelproof
