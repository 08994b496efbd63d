#include "agents/reach/open_air.h"

#include "sim/navigation/span_flood.h"

namespace levelproof {
namespace {

class OpenAir {
 public:
  OpenAir(const ReachModel& model, std::span<const std::unique_ptr<Ride>> rides)
      : model_(model),
        graph_(model.graph()),
        rides_(rides),
        flood_(model.grid()),
        targets_(model.target_count(), Status::Ignored) {}

  // Sight is costly, so only the touches that matter are measured.
  void seek(int node) {
    if (const int target = graph_.nodes()[node].target; target >= 0) targets_[target] = Status::Sought;
  }

  [[nodiscard]] bool has(int node) const {
    const int target = graph_.nodes()[node].target;
    return target < 0 ? flood_.is_open()[span_of(node)] : targets_[target] >= Status::Brushed;
  }

  void open(int node) {
    const int target = graph_.nodes()[node].target;
    if (target < 0) return flood_.open(span_of(node));
    targets_[target] = Status::Touched;
  }

  // It ends early once it has got to all of `goals`, if there are any.
  void spread_from(std::span<const int> starts, std::span<const int> goals = {}) {
    for (const Move& move : graph_.moves()) seek(move.from);
    for (const auto& ride : rides_) seek(ride->entrance());
    for (const int component : graph_.components_from(starts)) open(component);
    // A fatal drop can end on any ground.
    if (model_.death_target() >= 0) open(model_.node_of_target(model_.death_target()));
    do {
      while (const std::optional<int> span = flood_.next()) {
        touch_from(*span);
        for (; !goals.empty() && has(goals.front()); goals = goals.subspan(1)) {
          if (goals.size() == 1) return;
        }
      }
    } while (take_moves() || take_rides());
  }

  [[nodiscard]] const std::vector<bool>& spans() const { return flood_.is_open(); }

 private:
  // What a ride only brushes begins no other ride.
  enum class Status : std::uint8_t { Ignored, Sought, Brushed, Touched };

  [[nodiscard]] int span_of(int node) const { return model_.grid().footholds()[graph_.nodes()[node].foothold].span; }

  void touch_from(int span) {
    const auto is_sought = [&](int target) {
      return targets_[target] == Status::Sought || targets_[target] == Status::Brushed;
    };
    model_.for_each_touch(span, is_sought, [&](const Touch& touch) { open(model_.node_of_target(touch.target)); });
    if (model_.void_target() >= 0 && model_.grid().spans()[span].low == -infinity)
      targets_[model_.void_target()] = Status::Touched;
  }

  bool take_moves() {
    bool has_gained = false;
    for (const Move& move : graph_.moves()) {
      if (move.is_cut || !has(move.from) || has(move.to)) continue;
      open(move.to);
      has_gained = true;
    }
    return has_gained;
  }

  bool take_rides() {
    bool has_gained = false;
    for (const auto& ride : rides_) {
      if (targets_[graph_.nodes()[ride->entrance()].target] != Status::Touched) continue;
      for (const int span : ride->outlets(spans())) {
        has_gained = has_gained || !spans()[span];
        flood_.open(span);
      }
      for (const int other : ride->targets_on_the_way()) {
        Status& status = targets_[graph_.nodes()[other].target];
        has_gained = has_gained || status < Status::Brushed;
        status = std::max(status, Status::Brushed);
      }
    }
    return has_gained;
  }

  const ReachModel& model_;
  const MoveGraph& graph_;
  std::span<const std::unique_ptr<Ride>> rides_;
  SpanFlood flood_;
  std::vector<Status> targets_;
};

}  // namespace

std::vector<bool> is_open_to(const ReachModel& model, std::span<const std::unique_ptr<Ride>> rides,
                             std::span<const int> starts, std::span<const int> nodes) {
  OpenAir air(model, rides);
  for (const int node : nodes) air.seek(node);
  air.spread_from(starts, nodes);
  std::vector<bool> answers;
  for (const int node : nodes) answers.push_back(air.has(node));
  return answers;
}

std::vector<bool> open_spans(const ReachModel& model, std::span<const std::unique_ptr<Ride>> rides,
                             std::span<const int> starts) {
  OpenAir air(model, rides);
  air.spread_from(starts);
  return air.spans();
}

}  // namespace levelproof
