#include "agents/flier_survey.h"

#include <queue>

namespace levelproof {
namespace {

// A metre in which the sphere may not fit costs this many, so that a way takes no risk that it need not.
constexpr double doubt_cost = 12;
constexpr std::int64_t least_step_budget = 3'000'000;
constexpr std::int64_t steps_per_span = 20;
constexpr double usual_margin_m = 0.3;
constexpr double longest_shortcut_m = 6;

Heights common(const Heights& a, const Heights& b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }
Heights sure_heights(const Span& span) { return {span.clear_low, span.clear_high}; }
bool is_empty(const Heights& heights) { return heights.low > heights.high; }

double nearest_within(const Heights& heights, double wanted) {
  const double margin = std::min(usual_margin_m, (heights.high - heights.low) / 2);
  return std::max(heights.low + margin, std::min(wanted, heights.high - margin));
}

}  // namespace

FlierSurvey::FlierSurvey(const Habitat& habitat, const Box& window, int threads)
    : walker_(habitat.world, habitat.doors, stand_in_for(habitat.body).body),
      grid_(habitat.world, habitat.doors, walker_.body(), window, threads) {}

int FlierSurvey::span_at(const Vec3& feet) const {
  int found = -1;
  grid_.for_each_leaf({feet, feet}, [&](int leaf) {
    const Cell& cell = grid_.cells()[leaf];
    for (int span = cell.first_span; span < cell.first_span + cell.span_count; ++span) {
      const Span& its = grid_.spans()[span];
      if (feet.y >= its.low - height_tolerance_m && feet.y <= its.high + height_tolerance_m) found = span;
    }
  });
  return found;
}

bool FlierSurvey::might_reach(const Vec3& feet) const {
  const int span = span_at(feet);
  return span >= 0 && span < std::ssize(before_) && before_[span] >= 0;
}

// A* to the first span from which the target might be touched. The result is empty if there is none.
std::vector<int> FlierSurvey::search(const Vec3& feet, const Target& target) {
  const std::vector<Span>& spans = grid_.spans();
  const Box near_target = target.bounds().grown(walker_.body().radius + walker_.body().reach + height_tolerance_m);
  before_.assign(spans.size(), -1);
  std::vector<double> costs(spans.size(), infinity);
  std::priority_queue<std::tuple<double, int, int>, std::vector<std::tuple<double, int, int>>, std::greater<>> open;
  const int start = span_at(feet);
  costs[start] = 0;
  for (open.emplace(0, start, start); !open.empty(); ++steps_) {
    const auto [estimate, span, from] = open.top();
    open.pop();
    if (before_[span] >= 0) continue;
    before_[span] = from;
    const Square& area = grid_.cell_of_span(span).square;
    if (near_target.overlaps(Box{area.centre, area.centre}.grown({area.size / 2, infinity, area.size / 2})) &&
        !given_up_.contains(span) && touch_heights(target, walker_, area, spans[span])) {
      std::vector<int> way{span};
      while (way.back() != start) way.push_back(before_[way.back()]);
      std::ranges::reverse(way);
      return way;
    }
    grid_.for_each_next_span(span, [&, span = span](int next) {
      const Vec3& centre = grid_.cell_of_span(next).square.centre;
      const bool is_sure = !is_empty(common(sure_heights(spans[span]), sure_heights(spans[next])));
      const double cost = costs[span] + distance(area.centre, centre) * (is_sure ? 1 : doubt_cost);
      if (cost >= costs[next] || given_up_.contains(next)) return;
      costs[next] = cost;
      open.emplace(cost + horizontal_distance(centre, target.points.front()), next, span);
    });
  }
  return {};
}

FlierSurvey::Crossing FlierSurvey::crossing_of(int from, int to) const {
  const auto [small, large] = std::minmax(grid_.cell_of_span(from).square, grid_.cell_of_span(to).square,
                                          [](const Square& a, const Square& b) { return a.size < b.size; });
  const Span& first = grid_.spans()[from];
  const Span& second = grid_.spans()[to];
  const Heights both = common({first.low, first.high}, {second.low, second.high});
  const Heights sure = common(sure_heights(first), sure_heights(second));
  return {clamp_to(large, small.centre), is_empty(sure) ? both : sure};
}

std::optional<Vec3> FlierSurvey::touching_point(int span, const Target& target) const {
  const Square& area = grid_.cell_of_span(span).square;
  const Span& own = grid_.spans()[span];
  const Heights free = is_empty(sure_heights(own)) ? Heights{own.low, own.high} : sure_heights(own);
  for (const Vec3& point : target.points) {
    const double level = point.y - walker_.body().radius;
    const double swing = walker_.body().reach + walker_.body().radius / 2;
    for (const Vec3& place : {clamp_to(area, point), area.centre}) {
      for (const double rise : {0.0, 0.5, -0.5, 1.0, -1.0}) {
        const Vec3 feet = horizontal(place) + up(std::clamp(level + rise * swing, free.low, free.high));
        if (touches(target, walker_, standing_at(feet, feet.y))) return feet;
      }
    }
  }
  return std::nullopt;
}

// It keeps one height for as long as it can, and changes it within a cell.
std::vector<Vec3> FlierSurvey::corners_of(const std::vector<int>& spans, const Vec3& feet, const Target& target,
                                       std::vector<int>& failed) {
  std::vector<Crossing> crossings;
  crossings.reserve(spans.size());
  for (std::size_t i = 1; i < spans.size(); ++i) crossings.push_back(crossing_of(spans[i - 1], spans[i]));
  const std::optional<Vec3> end = touching_point(spans.back(), target);
  if (end) crossings.push_back({*end, {end->y, end->y}});
  if (!end) failed.push_back(spans.back());

  std::vector<Vec3> corners{feet};
  for (std::size_t first = 0; first < crossings.size();) {
    Heights free = crossings[first].free;
    std::size_t last = first + 1;
    for (; last < spans.size() - 1 && !is_empty(common(free, crossings[last].free)); ++last)
      free = common(free, crossings[last].free);
    const double height = nearest_within(free, corners.back().y);
    for (; first < last; ++first) {
      const Vec3 from = corners.back();
      const Vec3 to = horizontal(crossings[first].point) + up(height);
      const std::array bends{lerp(from, to, 0.5), horizontal(from) + up(to.y), horizontal(to) + up(from.y)};
      const auto* const bend =
          std::ranges::find_if(bends, [&](const Vec3& point) { return is_free(from, point) && is_free(point, to); });
      if (bend == bends.end()) failed.push_back(spans[first]);
      corners.push_back(bend == bends.end() ? from : *bend);
      corners.push_back(to);
    }
  }
  return corners;
}

// The cells round a failure are halved with it, since the next way would go through them.
void FlierSurvey::refine(const std::vector<int>& spans) {
  std::set<int> leaves;
  for (const int span : spans) {
    const Square& area = grid_.cell_of_span(span).square;
    if (area.size / 2 < SpaceGrid::finest_size_m) {
      given_up_.insert(span);
      continue;
    }
    leaves.insert(grid_.spans()[span].cell);
    grid_.for_each_leaf(Box{area.centre, area.centre}.grown({2 * area.size, infinity, 2 * area.size}), [&](int leaf) {
      const Cell& cell = grid_.cells()[leaf];
      if (!cell.is_plain && cell.span_count > 0 && cell.square.size >= area.size) leaves.insert(leaf);
    });
  }
  grid_.split(std::vector(leaves.begin(), leaves.end()));
}

std::vector<Vec3> FlierSurvey::pulled_straight(const std::vector<Vec3>& corners) {
  std::vector<Vec3> taut{corners.front()};
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
    if (distance(taut.back(), corners[i + 1]) > longest_shortcut_m || !is_free(taut.back(), corners[i + 1]))
      taut.push_back(corners[i]);
  }
  taut.push_back(corners.back());
  return taut;
}

FlierSurvey::Way FlierSurvey::find_way(const Vec3& feet, const Target& target) {
  given_up_.clear();
  const std::int64_t last_step = steps_ + least_step_budget + steps_per_span * std::ssize(grid_.spans());
  while (steps_ < last_step && span_at(feet) >= 0) {
    const std::vector<int> spans = search(feet, target);
    if (spans.empty()) return {given_up_.empty() ? Answer::Impossible : Answer::Undecided};
    std::vector<int> failed;
    const std::vector<Vec3> corners = corners_of(spans, feet, target, failed);
    if (failed.empty()) return {Answer::Proven, pulled_straight(corners)};
    steps_ += std::ssize(grid_.spans()) / steps_per_span;
    refine(failed);
  }
  return {};
}

}  // namespace levelproof
