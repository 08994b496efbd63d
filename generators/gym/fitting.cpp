#include "generators/gym/fitting.h"

#include <fmt/core.h>

#include <regex>

#include "core/text.h"
#include "level/jump.h"
#include "level/profile/profile_keys.h"

namespace levelproof::gym {
namespace {

constexpr int lanes_in_a_round = 5;
constexpr std::array outward_factors{1.1, 1.25, 1.5, 2.0, 3.0};
constexpr double largest_setting = 1000;
constexpr double ledge_noise_m = 0.03;
constexpr int halvings = 40;
constexpr double setting_parts = 1e4;
// A limit that the others rest on is fitted before them.
constexpr std::array first_kinds{ObstacleKind::Door, ObstacleKind::Slope};

// How well a limit need be known, in m or degrees. A take-off is only as exact as a tick is long.
double resolution_of(const ObstacleRule& rule) {
  if (rule.kind == ObstacleKind::Slope) return 0.5;
  if (rule.kind == ObstacleKind::Step || rule.kind == ObstacleKind::Door || rule.kind == ObstacleKind::Headroom)
    return 0.005;
  return rule.kind == ObstacleKind::Ledge ? 0.01 : 0.04;
}

double limit_of(const ObstacleRule& rule, const Body& body) { return rule.limit(as_simulated(body)); }

bool is_within(const ObstacleRule& rule, double size, double limit) {
  constexpr double tie = 1e-6;
  return rule.is_larger_easier() ? size > limit + tie : size <= limit + tie;
}

// The limit that the fewest lanes contradict. Of equals it is the easiest, so that a pass can be trusted.
KindFit bracket_of(const ObstacleRule& rule, const std::map<double, bool>& results) {
  std::vector<std::pair<double, bool>> lanes(results.begin(), results.end());
  if (rule.is_larger_easier()) std::ranges::reverse(lanes);
  std::size_t passed = 0;
  int score = 0;
  int best = 0;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    score += lanes[i].second ? 1 : -1;
    if (score <= best) continue;
    best = score;
    passed = i + 1;
  }
  KindFit fit{.rule = &rule, .lanes = static_cast<int>(lanes.size())};
  if (passed > 0) fit.hardest_passed = lanes[passed - 1].first;
  if (passed < lanes.size()) fit.easiest_failed = lanes[passed].first;
  return fit;
}

bool agrees(const KindFit& fit, const Body& body) {
  const double limit = limit_of(*fit.rule, body);
  return (!fit.hardest_passed || is_within(*fit.rule, *fit.hardest_passed, limit)) &&
         (!fit.easiest_failed || !is_within(*fit.rule, *fit.easiest_failed, limit));
}

// Just beyond what was passed, or else just short of what was failed.
double wanted_limit(const KindFit& fit) {
  double margin = resolution_of(*fit.rule) / 4;
  if (fit.hardest_passed && fit.easiest_failed)
    margin = std::min(margin, std::abs(*fit.hardest_passed - *fit.easiest_failed) / 2);
  if (fit.rule->is_larger_easier()) margin = -margin;
  return fit.hardest_passed ? *fit.hardest_passed + margin : *fit.easiest_failed - margin;
}

// The body with the value of this setting that brings its limit nearest to the wanted one.
Body with_limit(Body body, const BodyKey& key, const ObstacleRule& rule, double wanted) {
  const auto limit_at = [&](double value) {
    body.*key.field = value;
    return limit_of(rule, body);
  };
  // Some settings take 0 to mean a default.
  double low = std::max(key.range.least, 1 / setting_parts);
  double high = std::min(key.range.most, largest_setting);
  const bool rises = limit_at(high) > limit_at(low);
  for (int i = 0; i < halvings; ++i) {
    const double middle = (low + high) / 2;
    ((limit_at(middle) < wanted) == rises ? low : high) = middle;
  }
  body.*key.field = std::round(low * setting_parts) / setting_parts;
  return body;
}

Body fitted_to(const KindFit& fit, Body body, const std::set<std::string>& measured) {
  if (agrees(fit, body)) return body;
  const double wanted = wanted_limit(fit);
  if (fit.rule->kind == ObstacleKind::Step && wanted < edge_sag(as_simulated(body))) body.rides_edges = false;
  Settings settings = fit.rule->settings;
  // So little is the noise of a controller's ticks, and no step in the air.
  const bool is_noise =
      fit.rule->kind == ObstacleKind::Ledge && std::abs(wanted - limit_of(*fit.rule, body)) < ledge_noise_m;
  std::ranges::stable_sort(settings, {},
                           [&](std::string_view name) { return !is_noise && measured.contains(std::string(name)); });
  for (const std::string_view name : settings) {
    if (name.empty() || (name == "crouch_height" && body.crouch_height == 0)) continue;
    const Body changed = with_limit(body, *std::ranges::find(body_keys, name, &BodyKey::name), *fit.rule, wanted);
    if (agrees(fit, changed)) return changed;
  }
  return body;
}

Sizes next_sizes(const KindFit& fit, const std::map<double, bool>& played) {
  const ObstacleRule& rule = *fit.rule;
  Sizes sizes;
  if (fit.hardest_passed && fit.easiest_failed) {
    const double width = std::abs(*fit.hardest_passed - *fit.easiest_failed);
    const int parts = std::min(lanes_in_a_round + 1, static_cast<int>(std::ceil(width / resolution_of(rule) - 1e-6)));
    for (int i = 1; i < parts; ++i)
      sizes.push_back(std::lerp(*fit.hardest_passed, *fit.easiest_failed, 1.0 * i / parts));
  } else {
    const double end = fit.hardest_passed ? *fit.hardest_passed : *fit.easiest_failed;
    const bool grows = fit.hardest_passed.has_value() != rule.is_larger_easier();
    for (const double factor : outward_factors) sizes.push_back(grows ? end * factor : end / factor);
  }
  for (double& size : sizes) size = std::round(1000 * std::clamp(size, rule.least, rule.most)) / 1000;
  std::erase_if(sizes, [&](double size) { return played.contains(size); });
  return sizes;
}

}  // namespace

void add_result(LaneResults& results, const std::string& goal, bool has_passed) {
  constexpr std::size_t longest_name = 100;
  // Godot turns the point in a node's name into an underscore.
  const std::regex form(R"((?:goal_)?([a-z_]+)_(\d+)(?:[._](\d+))?(cm|deg))");
  const std::string name = lower_case(trimmed(goal)).substr(0, longest_name);
  std::smatch parts;
  const std::span<const ObstacleRule> rules = obstacle_rules();
  const auto rule =
      std::regex_match(name, parts, form) ? std::ranges::find(rules, parts.str(1), &ObstacleRule::name) : rules.end();
  if (rule == rules.end() || (parts.str(4) == "deg") != (rule->kind == ObstacleKind::Slope))
    throw InputError(fmt::format("'{}' is no lane of the gym; those are named like goal_step_30cm", goal));
  const double figure = parse_number(parts.str(2) + '.' + parts.str(3) + '0').value_or(infinity);
  const double size = std::round(figure * (rule->kind == ObstacleKind::Slope ? 1000 : 10)) / 1000;
  if (size < rule->least || size > rule->most) throw InputError(fmt::format("'{}': the gym has no such size", goal));
  // One success is enough, however many tries failed.
  results[std::string(rule->name)][size] |= has_passed;
}

BodyFit fit_body(const Body& base, const LaneResults& results, const std::set<std::string>& measured) {
  BodyFit fit{base, {}};
  for (const ObstacleRule& rule : obstacle_rules()) {
    if (const auto lanes = results.find(rule.name); lanes != results.end())
      fit.kinds.push_back(bracket_of(rule, lanes->second));
  }
  for (const bool goes_first : {true, false}) {
    for (const KindFit& kind : fit.kinds) {
      if ((std::ranges::count(first_kinds, kind.rule->kind) > 0) == goes_first)
        fit.body = fitted_to(kind, fit.body, measured);
    }
  }
  // What the gym shows it to get up every time is no longer leeway.
  if (fit.body.air_step > base.air_step) {
    const double gain = highest_ledge(as_simulated(fit.body)) - highest_ledge(as_simulated(base));
    fit.body.leeway = std::round(std::clamp(base.leeway - gain, 0.0, base.leeway) * setting_parts) / setting_parts;
  }
  for (KindFit& kind : fit.kinds) {
    const std::map<double, bool>& played = results.find(kind.rule->name)->second;
    kind.limit = limit_of(*kind.rule, fit.body);
    kind.next = next_sizes(kind, played);
    for (const auto& [size, has_passed] : played) {
      if (is_within(*kind.rule, size, kind.limit) != has_passed) kind.disagreements.push_back(size);
    }
  }
  return fit;
}

}  // namespace levelproof::gym
