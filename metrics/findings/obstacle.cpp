#include "metrics/findings/obstacle.h"

#include <fmt/format.h>

#include "agents/moves/move_type.h"
#include "level/positions.h"
#include "metrics/findings/objects.h"
#include "metrics/findings/obstacle_sizes.h"

namespace levelproof {
namespace {

// A stretch is padded by this many ticks at each end, because a component reaches into the mouth of an opening.
constexpr std::size_t stretch_margin_ticks = 6;
constexpr double min_eased_step_m = 0.1;
constexpr double min_radius_m = 0.04;
constexpr double steepest_slope_deg = 85;
constexpr double brim_m = 0.3;

struct LimitRules {
  CauseKind kind;
  bool needs_at_least;  // the body needs this much or more; otherwise it manages this much at most
  std::optional<Obstacle> (*measure)(const CharacterController&, RunPart, const Body&);
  std::string_view sentence;     // of the place, the size, the body and its limit
  std::string_view preposition;  // before the name of a single object
};

// In the order of Limit.
constexpr std::array<LimitRules, all_limits.size()> limit_rules{{
    {CauseKind::TooNarrow, true, measure_width, "the opening at {} is {} m wide, {} needs {} m", "in"},
    {CauseKind::TooLow, true, measure_headroom, "the headroom at {} is {} m, {} needs {} m", "under"},
    {CauseKind::TooHigh, false, measure_ledge, "the ledge at {} is {} m high, {} gets up {} m", "onto"},
    {CauseKind::TooSteep, false, measure_slope, "the slope at {} is {} degrees, {} climbs {}", "on"},
    {CauseKind::TooFar, false, measure_gap, "the gap at {} is {} m wide, {} clears {} m", "in"},
    {CauseKind::TooHigh, false, measure_drop, "the drop at {} is {} m, {} survives {} m", "from"},
    {CauseKind::TooFar, false, measure_exposure, "the way at {} is {} m long, {} survives {} m of it", "through"},
}};

const LimitRules& rules_of(Limit limit) { return limit_rules.at(static_cast<std::size_t>(limit)); }

// The kill volume whose underside is the ceiling, or that makes a gap of the ground or fills it to the brim.
std::string hazard_of(const Obstacle& obstacle, const Level& level) {
  if (!obstacle.contacts || !obstacle.things.empty()) return {};
  if (obstacle.limit == Limit::Headroom) return hazard_at(level, obstacle.contacts->front());
  for (int i = 0; obstacle.limit == Limit::Gap && i * sample_pitch_m <= brim_m; ++i) {
    if (std::string name = hazard_at(level, obstacle.position - up(i * sample_pitch_m)); !name.empty()) return name;
  }
  return {};
}

}  // namespace

double Obstacle::overrun_ratio() const {
  return rules_of(limit).needs_at_least ? needed / measured : measured / needed;
}

double Obstacle::margin() const { return rules_of(limit).needs_at_least ? measured - needed : needed - measured; }

Body with_relaxed_limit(Body body, Limit limit, double factor) {
  switch (limit) {
    case Limit::Width:
      body.radius = std::max(body.radius / factor, min_radius_m);
      break;
    case Limit::Headroom:
      (body.crouch_height > 0 ? body.crouch_height : body.height) =
          std::max(min_height(body) / factor, 2 * min_radius_m);
      if (!is_box(body)) body.radius = std::min(body.radius, min_height(body) / 2);
      break;
    case Limit::Ledge:
      if (body.jump_height > body.step) {
        body.jump_height *= factor;
        body.air_jump_height *= factor;
      } else {
        body.step = std::max(body.step, min_eased_step_m) * factor;
      }
      break;
    case Limit::Slope:
      body.max_slope = std::min(body.max_slope * factor, steepest_slope_deg);
      break;
    case Limit::Gap:
      body.speed *= factor;
      body.sprint_speed *= factor;
      body.air_acceleration *= factor;
      body.acceleration *= square(factor);
      break;
    case Limit::Drop:
      body.max_drop = std::max(body.max_drop, body.step) * factor;
      break;
    case Limit::Exposure:
      body.health *= square(factor);
      break;
  }
  return body;
}

std::vector<RunPart> unproven_stretches(RunPart states, const ReachModel& model, const ComponentSet& known) {
  std::vector<int> components;
  std::size_t from = 0;
  for (const BodyState& state : states) {
    const int node = model.node_under(state);
    if (node >= 0 && known.has(node)) from = components.size();
    components.push_back(node < 0 ? -1 : model.graph().component_of(node));
  }
  // A flier may alight halfway through an opening, where it is not yet at its tightest.
  if (model.body().flies && from + 1 < states.size())
    return {states.subspan(from - std::min(from, stretch_margin_ticks))};
  std::vector<RunPart> stretches;
  for (std::size_t i = from + 1; i < states.size(); ++i) {
    const bool is_last = i + 1 == states.size();
    if (components[i] < 0 && !is_last) continue;
    if (components[i] != components[from] || is_last) {
      std::size_t first = from;
      std::size_t last = i;
      while (first > 0 && from - first < stretch_margin_ticks && states[first - 1].is_standing()) --first;
      while (last + 1 < states.size() && last - i < stretch_margin_ticks && states[last + 1].is_standing()) ++last;
      stretches.push_back(states.subspan(first, last - first + 1));
    }
    from = i;
  }
  return stretches;
}

std::optional<Obstacle> measure(Limit limit, const CharacterController& controller, RunPart stretch, const Body& body) {
  std::optional<Obstacle> obstacle = rules_of(limit).measure(controller, stretch, body);
  if (obstacle && obstacle->medium == nullptr && (limit == Limit::Gap || limit == Limit::Ledge))
    obstacle->means = means_of(body, controller.world(), limit == Limit::Gap ? Purpose::Gap : Purpose::Ledge);
  return obstacle;
}

Cause cause_of(const Obstacle& obstacle, const Level& level, std::string_view body_name) {
  const LimitRules& rules = rules_of(obstacle.limit);
  Cause cause{rules.kind, obstacle.position, obstacle.measured, obstacle.needed};
  if (obstacle.contacts) cause.objects = objects_at(level, *obstacle.contacts);
  const std::string hazard = hazard_of(obstacle, level);
  if (!hazard.empty()) cause.objects = {hazard};
  cause.objects.insert(cause.objects.begin(), obstacle.things.begin(), obstacle.things.end());
  std::string place = format_position(level.frame, obstacle.position);
  const std::string_view preposition = obstacle.limit == Limit::Gap && !hazard.empty() ? "over" : rules.preposition;
  if (!cause.objects.empty())
    place +=
        fmt::format(", {} {},", cause.objects.size() > 1 ? "between" : preposition, fmt::join(cause.objects, " and "));
  std::string_view sentence = rules.sentence;
  std::string medium;
  if (obstacle.medium != nullptr) {
    medium = obstacle.medium->name;
    cause.objects.insert(cause.objects.begin(), medium);
    sentence = !obstacle.contacts          ? "{4} at {0} begins {1} m above the ground, {2} reaches up {3} m"
               : obstacle.medium->is_water ? "the rim at {0} is {1} m above the surface of {4}, {2} gets up {3} m"
                                           : "the ledge at {0} is {1} m above the top of {4}, {2} gets up {3} m";
  }
  // Two sizes that differ must not read the same.
  const int decimals = (obstacle.limit == Limit::Slope ? 1 : 2) + (std::abs(obstacle.margin()) < 0.01 ? 1 : 0);
  const auto shown = [&](double size) { return fmt::format("{:.{}f}", size, decimals); };
  cause.description =
      fmt::format(fmt::runtime(sentence), place, shown(obstacle.measured), body_name, shown(obstacle.needed), medium);
  if (!obstacle.means.empty()) cause.description += " with " + obstacle.means;
  if (!obstacle.things.empty() && obstacle.limit != Limit::Exposure) cause.description += ", at the best moment";
  return cause;
}

}  // namespace levelproof
