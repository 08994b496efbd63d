#include "agents/reach/exposure.h"

#include <queue>

#include "agents/moves/ride.h"

namespace levelproof {
namespace {

// Each span keeps only the best way into it, which can overstate the way on a little.
constexpr double sure_share = 0.98;
// How far a round end of the body may miss a volume that its axis passes, anywhere in a small square.
constexpr double droop_in_radii = 0.2;
// Less than this is what rounding leaves of a sum.
constexpr double least_rate = 1e-6;

class ExposureFlood {
 public:
  ExposureFlood(const ReachModel& model, const Confinement& confinement)
      : model_(model),
        grid_(model.grid()),
        body_(model.body()),
        labels_(grid_.spans().size()),
        is_touched_(model.target_count()) {
    const World& world = model.world();
    speed_ =
        std::max({top_run_speed(body_), dash_speed(body_), body_.wall_jump_height > 0 ? wall_jump_speed_of(body_) : 0});
    double carried = 0;
    for (const MovingSolid& mover : world.movers()) carried = std::max(carried, mover.top_velocity().x);
    for (const Launcher& launcher : world.zones().launchers())
      speed_ = std::max(speed_, length(horizontal(launcher.velocity_under(body_.gravity))));
    speed_ += carried;
    const auto climbs = [](const MoveType& move) { return move.leaves_envelope() || move.add_rebounds != nullptr; };
    if (std::ranges::any_of(moves_of(body_, world), climbs)) return;
    highest_ = -infinity;
    for (int foothold = 0; foothold < std::ssize(grid_.footholds()); ++foothold) {
      if (confinement.has_reached(foothold))
        highest_ = std::max<double>(highest_, grid_.footholds()[foothold].feet_high);
    }
    highest_ += std::max(envelope_of(body_).height_at(0), envelope_of(body_, {TakeOff::From::Medium}).height_at(0));
  }

  void spread_from(std::span<const int> starts, std::span<const std::unique_ptr<Ride>> rides) {
    const MoveGraph& graph = model_.graph();
    for (const int component : graph.components_from(starts)) open(component);
    for (bool has_gained = true; has_gained;) {
      spread();
      for (const Move& move : graph.moves()) {
        if (!move.is_cut && has(move.from)) open(move.to);
      }
      // A teleporter lets the body out elsewhere.
      for (const auto& ride : rides) {
        if (!has(ride->entrance()) || ride->boards_by_itself()) continue;
        for (const int span : ride->outlets(std::vector(labels_.size(), true))) offer(span, {0, 0, 0, span});
      }
      has_gained = !open_.empty();
    }
  }

  [[nodiscard]] bool has(int index) const {
    const Node& node = model_.graph().nodes()[index];
    if (node.target >= 0) return is_touched_[node.target] || model_.target(node.target).is_void();
    return labels_[grid_.footholds()[node.foothold].span].damage < infinity;
  }

 private:
  // Since the span `anchor`, where it had taken `before`, the body has been hurt by at least `rate` a second.
  struct Label {
    double damage = infinity;
    double before = 0;
    double rate = 0;
    int anchor = -1;
  };

  void open(int index) {
    const Node& node = model_.graph().nodes()[index];
    if (node.target >= 0) {
      is_touched_[node.target] = true;
      return;
    }
    const int span = grid_.footholds()[node.foothold].span;
    offer(span, {0, 0, 0, span});
  }

  void offer(int span, const Label& label) {
    if (label.damage >= labels_[span].damage || sure_share * label.damage >= body_.health) return;
    labels_[span] = label;
    open_.emplace(label.damage, span);
  }

  // The least damage a second, with the feet anywhere at these heights over the square.
  [[nodiscard]] double rate_in(const Square& square, Heights feet) const {
    const double droop = is_box(body_) ? 0 : droop_in_radii * body_.radius;
    std::vector<std::pair<double, double>> changes{{feet.low, 0}};  // a height, and what the rate gains there
    for (const Hurt& hurt : model_.world().zones().hurts()) {
      if (!hurt.bounds.grown(up(infinity)).contains(square.centre)) continue;
      // A body that touches two parts of one volume is hurt once.
      double covered = -infinity;
      for (const auto& [bottom, top] : hurt.heights_at(square.centre)) {
        const Heights touching{std::max(covered, bottom - min_height(body_) + droop), top - droop};
        if (touching.low > feet.high || touching.high < feet.low || touching.low > touching.high) continue;
        changes.emplace_back(std::max(touching.low, feet.low), hurt.damage);
        if (touching.high < feet.high) changes.emplace_back(touching.high, -hurt.damage);
        covered = touching.high;
      }
    }
    std::ranges::sort(changes);
    double rate = 0;
    double least = infinity;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      rate += changes[i].second;
      if (i + 1 == changes.size() || changes[i + 1].first > changes[i].first) least = std::min(least, rate);
    }
    return least > least_rate ? least : 0;
  }

  [[nodiscard]] bool may_heal_in(int span) const {
    for (int at = grid_.spans()[span].first_foothold; at >= 0; at = grid_.footholds()[at].next) {
      const Foothold& foothold = grid_.footholds()[at];
      if (!foothold.is_afloat && rate_in(grid_.cell_of_span(span).square, {foothold.feet_low, foothold.feet_high}) == 0)
        return true;
    }
    // The body may stand on a mover.
    return !model_.world().movers().empty() &&
           rate_in(grid_.cell_of_span(span).square, {grid_.spans()[span].low, grid_.spans()[span].high}) == 0;
  }

  void step(int from, int to) {
    const Label here = labels_[from];
    const Span& span = grid_.spans()[to];
    const Square& square = grid_.cell_of_span(to).square;
    if (labels_[to].damage == 0 || span.low > highest_ + ledge_reach(body_)) return;
    const double rate = rate_in(square, {span.low, std::max(span.low, std::min(span.high, highest_))});
    if (rate == 0) {
      const double damage = may_heal_in(to) ? 0 : here.damage;
      return offer(to, {damage, damage, 0, to});
    }
    const auto onward = [&](Label label) {
      label.rate = label.rate > 0 ? std::min(label.rate, rate) : rate;
      label.damage =
          label.before + label.rate * distance_between(grid_.cell_of_span(label.anchor).square, square) / speed_;
      return label;
    };
    // Where the way turns back, or comes to a harsher volume, it is measured anew.
    const Label straight = onward(here);
    const bool is_anew = straight.damage < here.damage || rate > straight.rate;
    offer(to, is_anew ? onward({here.damage, here.damage, 0, from}) : straight);
  }

  void spread() {
    while (!open_.empty()) {
      const double damage = open_.top().first;
      const int span = open_.top().second;
      open_.pop();
      if (damage > labels_[span].damage) continue;
      model_.world().stop_flag().poll();
      model_.for_each_touch(
          span, [&](int target) { return !is_touched_[target]; },
          [&](const Touch& touch) { is_touched_[touch.target] = true; });
      grid_.for_each_next_span(span, [&](int next) { step(span, next); });
    }
  }

  const ReachModel& model_;
  const SpaceGrid& grid_;
  const Body& body_;
  double speed_ = 0;           // m/s
  double highest_ = infinity;  // of the feet
  std::vector<Label> labels_;  // by span
  std::vector<bool> is_touched_;
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> open_;
};

}  // namespace

void rule_out_by_exposure(const ReachModel& model, const Confinement& confinement, std::vector<bool>& is_possible) {
  if (model.world().zones().hurts().empty()) return;
  ExposureFlood flood(model, confinement);
  flood.spread_from(confinement.starts, confinement.rides);
  for (std::size_t i = 0; i < confinement.nodes.size(); ++i) {
    if (!flood.has(confinement.nodes[i])) is_possible[i] = false;
  }
}

}  // namespace levelproof
