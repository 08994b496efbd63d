#include "agents/reach/evident_ways.h"

#include <unordered_set>

namespace levelproof {
namespace {

// A hop clears this share of the jump's height, over this share of the distance that it could.
constexpr double hop_height_share = 0.75;
constexpr double hop_range_share = 0.5;
constexpr double longest_way_in_radii = 5;
// A fall is evidently harmless up to this share of `max_drop`, and fatal beyond its inverse.
constexpr double sure_drop_share = 0.9;

class EvidentWays {
 public:
  EvidentWays(const ReachModel& model, const std::vector<int>& ends, SafeEnding ending)
      : model_(model), grid_(model.grid()), graph_(model.graph()), body_(model.body()), ending_(ending) {
    for (const int component : graph_.components_to(ends)) leads_on_.insert(component);
    for (const Move& move : graph_.moves()) {
      if (!move.is_cut) leading_to_.emplace(graph_.component_of(move.to), graph_.component_of(move.from));
    }
    // The body rises straight up, and steers across only while it is above the hop's height.
    const double seconds = 2 * std::sqrt(2 * (1 - hop_height_share) * body_.jump_height / body_.gravity);
    hop_range_ = hop_range_share * seconds * std::min(body_.speed, body_.air_acceleration * seconds / 2);
  }

  [[nodiscard]] bool leads_on(int component) const { return leads_on_.contains(component); }

  void examine(int component) {
    constexpr std::array headings{Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}};
    bool is_found = leads_on(component);
    graph_.for_each_node_of(component, [&](int node) {
      is_found = is_found || std::ranges::any_of(headings, [&](const Vec3& heading) { return follow(node, heading); });
    });
    for (std::vector<int> open(is_found ? 1 : 0, component); !open.empty();) {
      const int next = open.back();
      open.pop_back();
      if (!leads_on_.insert(next).second) continue;
      for (auto [entry, last] = leading_to_.equal_range(next); entry != last; ++entry) open.push_back(entry->second);
    }
  }

 private:
  // The node that a body comes down on in the span, or -1.
  [[nodiscard]] int node_at_rest_in(const Span& span) const {
    for (int foothold = span.first_foothold; foothold >= 0; foothold = grid_.footholds()[foothold].next) {
      const int node = model_.node_on(foothold);
      if (node >= 0 && graph_.nodes()[node].is_centred &&
          graph_.nodes()[node].feet.y < span.rest + height_tolerance_m &&
          grid_.stances()[grid_.footholds()[foothold].stance].is_firm)
        return node;
    }
    return -1;
  }

  // Returns whether the way ends well. Ground on it that is not yet known to lead on is remembered.
  bool follow(int from, const Vec3& heading) {
    const Node& start = graph_.nodes()[from];
    if (start.target >= 0) return false;
    const Cell& home = grid_.cell_of_foothold(start.foothold);
    if (home.is_open) return false;
    const double pace = std::min(home.square.size, grid_.base_size());
    const double hop = hop_range_ > 2 * pace ? hop_height_share * body_.jump_height : 0;

    double level = start.feet.y;  // that the feet need, to be over everything so far
    double ceiling = infinity;
    double last_rest = start.feet.y;
    for (int paces = 0; paces * pace <= longest_way_in_radii * body_.radius; ++paces) {
      const bool is_hopping = hop > 0 && paces * pace <= hop_range_;
      const Vec3 at = horizontal(start.feet + heading * (paces * pace)) + up(level);
      const int index = grid_.covers(at) ? grid_.span_at(at) : -1;
      if (index < 0) return false;
      const Span& span = grid_.spans()[index];
      level = std::max<double>(is_hopping ? level : last_rest, span.clear_low);
      ceiling = std::min<double>(is_hopping ? ceiling : infinity, span.clear_high);
      const bool is_passable = is_hopping
                                   ? level <= start.feet.y + hop
                                   : level <= last_rest + body_.step / 2 && span.rest <= last_rest + height_tolerance_m;
      if (!is_passable || level > ceiling) return false;
      if (paces == 0) continue;

      if (const std::optional<bool> ends_well = come_down(from, index)) return *ends_well;
      last_rest = span.rest;
    }
    return false;
  }

  // Whether the way ends well in the span. Nothing if it goes on.
  std::optional<bool> come_down(int from, int index) {
    const Span& span = grid_.spans()[index];
    const int own = graph_.component_of(from);
    const double drop = graph_.nodes()[from].ground - span.rest;
    if (drop * sure_drop_share > body_.max_drop) return ending_ == SafeEnding::AtEndsOrInDeath && is_fatal(index);
    const int node = node_at_rest_in(span);
    if (node >= 0 && graph_.component_of(node) == own) return false;
    if (node >= 0 && drop < sure_drop_share * body_.max_drop) {
      if (leads_on(graph_.component_of(node))) return true;
      leading_to_.emplace(graph_.component_of(node), own);
    }
    // A floor that is neither ground nor steep is deadly, or a pad.
    return span.first_foothold < 0 && !span.has_steep_floor ? std::optional(false) : std::nullopt;
  }

  // For a fall that is long enough: nothing on the way down catches the body.
  [[nodiscard]] bool is_fatal(int index) const {
    const Span& span = grid_.spans()[index];
    if (span.low == -infinity) return span.clear_low == -infinity;
    const int node = node_at_rest_in(span);
    return node >= 0 && span.clear_low <= span.rest + body_.step &&
           model_.controller().medium_at(graph_.nodes()[node].feet) == nullptr;
  }

  const ReachModel& model_;
  const SpaceGrid& grid_;
  const MoveGraph& graph_;
  const Body& body_;
  SafeEnding ending_;
  double hop_range_ = 0;                          // m
  std::unordered_set<int> leads_on_;              // components
  std::unordered_multimap<int, int> leading_to_;  // a component, and one that leads to it
};

}  // namespace

std::vector<int> with_evident_way(const ReachModel& model, const std::vector<int>& components,
                                  const std::vector<int>& ends, SafeEnding ending) {
  const MoveGraph& graph = model.graph();
  EvidentWays ways(model, ends, ending);
  // The lowest come first, so that the first way down from the others usually settles them.
  std::vector<int> found = ComponentSet(graph, components).components();
  std::ranges::stable_sort(found, {}, [&](int component) { return graph.nodes()[component].feet.y; });
  for (const int component : found) {
    // What is evident for our controller, a game's own must try.
    if (!ways.leads_on(component) && model.controller().is_built_in()) ways.examine(component);
  }
  std::erase_if(found, [&](int component) { return !ways.leads_on(component); });
  return found;
}

}  // namespace levelproof
