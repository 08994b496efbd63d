#include "scenarios/shared/flights.h"

#include "agents/moves/flying.h"
#include "agents/moves/landing.h"
#include "agents/reach/route.h"
#include "core/parallel.h"

namespace levelproof {
namespace {

constexpr std::size_t stretch_ticks = 180;
constexpr std::size_t shortest_stretch_ticks = 20;
// The player steers for the point of its course that is this far ahead.
constexpr double look_ahead_m = 0.7;
// It starts to duck this many ticks before a low ceiling.
constexpr std::size_t ducking_ticks = 15;
constexpr double head_room_m = 0.1;
constexpr double min_lift_m = 0.1;
constexpr double steering_share = 0.6;
// A flight that takes this many times as long as the walk is stuck, and lands where it is.
constexpr std::size_t patience = 2;

// A point over each state, as high as the body's altitude and the nearby ceilings allow.
std::vector<Vec3> course_over(CharacterController& controller, std::span<const BodyState> stretch) {
  const double highest = flight_lift_of(controller.body()) + head_room_m;
  std::vector<double> lifts;
  lifts.reserve(stretch.size());
  for (const BodyState& state : stretch) {
    const std::optional<SweepHit> ceiling = controller.first_hit(state.feet, up(highest));
    const double room = highest * (ceiling ? ceiling->share : 1);
    lifts.push_back(std::max(room - head_room_m, room / 2));
  }
  std::vector<Vec3> course;
  course.reserve(stretch.size());
  for (std::size_t i = 0; i < stretch.size(); ++i) {
    const std::size_t first = i - std::min(i, ducking_ticks);
    const std::size_t end = std::min(stretch.size(), i + ducking_ticks + 1);
    course.push_back(stretch[i].feet + up(std::ranges::min(std::span(lifts).subspan(first, end - first))));
  }
  return course;
}

void follow(InputDriver& driver, const std::vector<Vec3>& course) {
  const Body& body = driver.body();
  std::size_t next = 0;
  for (std::size_t tick = 0; tick < patience * course.size() && !driver.has_ended(); ++tick) {
    const BodyState& state = driver.state();
    while (next + 1 < course.size() && horizontal_distance(course[next], state.feet) < look_ahead_m) ++next;
    if (tick > 0 && next + 1 == course.size() && distance(course[next], state.feet) < look_ahead_m) break;
    const Vec3 wanted = normalized(course[next] - state.feet) * body.speed;
    driver.apply(flight_input(state, wanted, steering_share * flight_acceleration(body)));
  }
}

// The result has no states if the player flew into a kill volume, which says nothing about the level.
Overflight fly_stretch(CharacterController& controller, std::span<const BodyState> stretch) {
  InputDriver driver(controller, stretch.front());
  follow(driver, course_over(controller, stretch));
  if (!driver.state().is_alive()) return {};
  const std::size_t descent = driver.inputs().size();
  if (const std::optional<Landing> landing = plan_landing(controller, driver.state())) driver.play(landing->inputs);
  return {replay(controller, Route::Leg{stretch.front(), driver.inputs()}), descent};
}

std::vector<std::span<const BodyState>> stretches_of(const Tour& tour) {
  std::vector<std::span<const BodyState>> stretches;
  for (const std::vector<BodyState>& leg : tour.legs) {
    for (std::size_t first = 0; first + shortest_stretch_ticks <= leg.size();) {
      const std::size_t count = leg[first].is_standing() ? std::min(stretch_ticks, leg.size() - first) : 1;
      if (count > 1) stretches.push_back(std::span(leg).subspan(first, count));
      first += count;
    }
  }
  return stretches;
}

}  // namespace

double flight_lift_of(const Body& body) { return std::max(min_lift_m, body.altitude - body.height / 2); }

std::vector<Overflight> fly_over(Workspace& workspace, const Tour& tour) {
  if (!tour.setup.body.flies) return {};
  const World& world = workspace.world();
  const std::vector<std::span<const BodyState>> stretches = stretches_of(tour);
  std::vector<Overflight> flights(stretches.size());
  parallel_for(static_cast<int>(flights.size()), workspace.threads(), [&](int i) {
    CharacterController controller(world, tour.setup.doors, tour.setup.body);
    flights[i] = fly_stretch(controller, stretches[i]);
  });
  std::erase_if(flights, [](const Overflight& flight) { return flight.states.empty(); });
  return flights;
}

}  // namespace levelproof
