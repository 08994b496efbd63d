#include "generators/gym/plan.h"

#include <fmt/core.h>

#include "core/text.h"
#include "generators/abilities.h"
#include "level/jump.h"

namespace levelproof::gym {
namespace {

constexpr std::array shares_of_limit{0.7, 0.85, 0.94, 1.06, 1.15, 1.3};
constexpr std::array shares_of_crossing{0.2, 0.4, 0.6, 0.8, 1.15, 1.3};
constexpr std::array degrees_from_limit{-10.0, -5.0, -2.0, 2.0, 5.0, 10.0};
// For a lower step height than this, the graded sizes would be too close to tell apart.
constexpr double min_graded_step_m = 0.15;
constexpr std::array low_steps_m{0.05, 0.1, 0.15, 0.2, 0.25, 0.3};
constexpr std::size_t max_lanes = 50;
// A run-up gets lanes if a short one leaves less than this share of the widest gap.
constexpr double run_up_matters_below = 0.9;

Sizes graded(double limit) {
  Sizes sizes;
  sizes.reserve(shares_of_limit.size());
  for (const double share : shares_of_limit) sizes.push_back(std::round(100 * share * limit) / 100);
  return sizes;
}

// The limits are those of the plain jump with at most one move.
template <double Body::*Move>
Body with_only(const Body& body) {
  Body able = without_moves(body);
  able.*Move = body.*Move;
  return able;
}

double step_limit(const Body& body) { return body.step; }
double door_limit(const Body& body) { return 2 * body.radius; }
double slope_limit(const Body& body) { return body.max_slope; }
double plain_ledge(const Body& body) { return highest_ledge(without_moves(body)); }
double plain_gap(const Body& body) { return widest_gap(without_moves(body), 0); }
double hop_limit(const Body& body) { return min_height(body) + std::min(body.min_jump_height, body.jump_height); }

template <double Body::*Move>
double ledge_with(const Body& body) {
  return highest_ledge(with_only<Move>(body));
}

template <double Body::*Move>
double gap_with(const Body& body) {
  return widest_gap(with_only<Move>(body), 0);
}

// The body gathers what speed it can on the perch, and the rest in the air.
double gap_from_perch(const Body& body) {
  const Body plain = without_moves(body);
  const double run = perch_length(body) + wall_m - body.radius + edge_overhang(body);
  const double lack = plain.speed - after_run_up(plain, run).speed;
  const double flight_s = jump_range(plain, 0) / plain.speed;
  const double gaining_s = body.air_acceleration * flight_s > lack ? lack / body.air_acceleration : flight_s;
  return plain_gap(body) - (lack - body.air_acceleration * gaining_s / 2) * gaining_s;
}

// A wall jump gains height in a chimney that it crosses before it is back down. Near that limit it gains hardly any.
double chimney_limit(const Body& body) {
  Body off_wall = without_moves(body);
  off_wall.jump_height = body.wall_jump_height;
  off_wall.speed = std::max(body.speed, wall_jump_speed_of(body));
  return door_limit(body) + jump_range(off_wall, 0);
}

Sizes steps_for(const Body& body) {
  return body.step < min_graded_step_m ? Sizes(low_steps_m.begin(), low_steps_m.end()) : graded(body.step);
}

Sizes doors_for(const Body& body) { return graded(door_limit(body)); }

Sizes headroom_for(const Body& body) {
  Sizes sizes = graded(body.height);
  if (body.crouch_height <= 0) return sizes;
  const Sizes crouched = graded(body.crouch_height);
  sizes.insert(sizes.end(), crouched.begin(), crouched.end());
  return sizes;
}

Sizes ledges_for(const Body& body) { return body.jump_height > 0 ? graded(plain_ledge(body)) : Sizes(); }

Sizes slopes_for(const Body& body) {
  Sizes sizes;
  sizes.reserve(degrees_from_limit.size());
  for (const double offset : degrees_from_limit) sizes.push_back(std::round(body.max_slope + offset));
  return sizes;
}

Sizes gaps_for(const Body& body) { return body.jump_height > 0 ? graded(plain_gap(body)) : Sizes(); }

// None if the move adds nothing to the plain jump.
template <double (*Limit)(const Body&)>
Sizes for_move(const Body& body) {
  return Limit(body) > Limit(without_moves(body)) ? graded(Limit(body)) : Sizes();
}

Sizes run_ups_for(const Body& body) {
  const bool matters = body.jump_height > 0 && gap_from_perch(body) < run_up_matters_below * plain_gap(body);
  return matters ? graded(gap_from_perch(body)) : Sizes();
}

Sizes chimneys_for(const Body& body) {
  if (body.wall_jump_height <= 0) return {};
  Sizes sizes;
  for (const double share : shares_of_crossing)
    sizes.push_back(std::round(100 * std::lerp(door_limit(body), chimney_limit(body), share)) / 100);
  return sizes;
}

Sizes short_jumps_for(const Body& body) {
  Sizes sizes =
      has_short_jump(body) && body.min_jump_height >= min_graded_step_m ? graded(body.min_jump_height) : Sizes();
  for (double& size : sizes) size += min_height(body);
  return sizes;
}

template <double Body::*Move>
constexpr ObstacleRule gap_rule(std::string_view name, const char* rule, const char* meaning, Settings settings) {
  return {ObstacleKind::Gap, name, rule, meaning, 0.01, 200, for_move<gap_with<Move>>, gap_with<Move>, settings, true};
}

template <double Body::*Move>
constexpr ObstacleRule ledge_rule(std::string_view name, const char* rule, const char* meaning, Settings settings) {
  return {ObstacleKind::Ledge, name,     rule, meaning, 0.01, 100, for_move<ledge_with<Move>>,
          ledge_with<Move>,    settings, true};
}

// No player can switch a late jump off, so a controller's plain gaps are held against that too.
constexpr std::array all_obstacle_rules{
    ObstacleRule{ObstacleKind::Step,
                 "step",
                 "steps",
                 "heights of steps in m, as in 0.2,0.3, or `none`",
                 0.01,
                 20,
                 steps_for,
                 step_limit,
                 {"step"}},
    ObstacleRule{ObstacleKind::Door,
                 "door",
                 "doors",
                 "widths of doors in m",
                 0.01,
                 20,
                 doors_for,
                 door_limit,
                 {"radius", "padding"}},
    ObstacleRule{ObstacleKind::Headroom,
                 "headroom",
                 "headroom",
                 "heights under a beam in m",
                 0.01,
                 20,
                 headroom_for,
                 min_height,
                 {"crouch_height", "height"}},
    ObstacleRule{ObstacleKind::Ledge,
                 "ledge",
                 "ledges",
                 "heights of ledges in m",
                 0.01,
                 100,
                 ledges_for,
                 plain_ledge,
                 {"jump_height", "air_step"}},
    ObstacleRule{
        ObstacleKind::Slope, "slope", "slopes", "slopes in degrees", 2, 88, slopes_for, slope_limit, {"max_slope"}},
    ObstacleRule{ObstacleKind::Gap,
                 "gap",
                 "gaps",
                 "widths of gaps in m",
                 0.01,
                 200,
                 gaps_for,
                 gap_with<&Body::coyote_time>,
                 {"speed", "coyote_time"}},
    gap_rule<&Body::sprint_speed>("sprint", "sprints", "widths of gaps to sprint over, in m", {"sprint_speed"}),
    gap_rule<&Body::coyote_time>("coyote", "coyotes", "widths of gaps for a late jump, in m", {"coyote_time"}),
    gap_rule<&Body::air_jumps>("air_jump_gap", "air_jump_gaps", "widths of gaps for air jumps, in m", {}),
    ledge_rule<&Body::air_jumps>("air_jump_ledge", "air_jump_ledges", "heights of ledges for air jumps, in m",
                                 {"air_jump_height"}),
    gap_rule<&Body::dash_distance>("dash", "dashes", "widths of gaps to dash over, in m", {"dash_distance"}),
    gap_rule<&Body::glide_sink>("glide", "glides", "widths of gaps to glide over, in m", {"glide_sink"}),
    ledge_rule<&Body::mantle_height>("mantle", "mantles", "heights of ledges to mantle onto, in m", {"mantle_height"}),
    ObstacleRule{ObstacleKind::Chimney,
                 "wall_jump",
                 "wall_jumps",
                 "widths of chimneys in m",
                 0.1,
                 100,
                 chimneys_for,
                 chimney_limit,
                 {},
                 true},
    ObstacleRule{ObstacleKind::LowHazard,
                 "short_jump",
                 "short_jumps",
                 "heights of a deadly ceiling over a hop, in m",
                 0.1,
                 100,
                 short_jumps_for,
                 hop_limit,
                 {"min_jump_height"},
                 true},
    ObstacleRule{ObstacleKind::Perch,
                 "run_up",
                 "run_ups",
                 "widths of gaps after a short run-up, in m",
                 0.01,
                 200,
                 run_ups_for,
                 gap_from_perch,
                 {"acceleration"},
                 true},
};

Sizes parse_sizes(const std::string& text, const ObstacleRule& rule) {
  if (lower_case(text) == "none") return {};
  const std::vector<std::string_view> words = split(text, ", []");
  Sizes sizes;
  for (const std::string_view word : words) {
    const std::optional<double> size = parse_number(word);
    if (size && *size >= rule.least && *size <= rule.most) sizes.push_back(std::round(1000 * *size) / 1000);
  }
  if (sizes.empty() || sizes.size() != words.size() || sizes.size() > max_lanes) {
    throw InputError(fmt::format("{} is '{}', but must be `none`, or up to {} numbers from {} to {} between commas",
                                 rule.rule, text, max_lanes, rule.least, rule.most));
  }
  return sizes;
}

}  // namespace

std::span<const ObstacleRule> obstacle_rules() { return all_obstacle_rules; }

std::vector<RuleSpec> rule_specs() {
  std::vector<RuleSpec> specs;
  specs.reserve(all_obstacle_rules.size());
  for (const ObstacleRule& rule : all_obstacle_rules)
    specs.push_back({rule.rule, rule.is_for_move ? "six, if the player has the move" : "six round the player's limit",
                     rule.meaning});
  return specs;
}

std::vector<Bay> plan_bays(const Rules& rules, const Body& body) {
  std::vector<Bay> bays;
  for (const ObstacleRule& rule : all_obstacle_rules) {
    const auto given = rules.values().find(rule.rule);
    Sizes sizes = given == rules.values().end() ? rule.usual(body) : parse_sizes(given->second, rule);
    std::erase_if(sizes, [&](double size) { return size < rule.least || size > rule.most; });
    std::ranges::sort(sizes);
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    if (!sizes.empty()) bays.push_back({rule.kind, rule.name, std::move(sizes), rule.is_for_move});
  }
  if (bays.empty()) throw InputError("the rules leave no obstacle");
  return bays;
}

}  // namespace levelproof::gym
