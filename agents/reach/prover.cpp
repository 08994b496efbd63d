#include "agents/reach/prover.h"

#include "agents/moves/swimming.h"

namespace levelproof {
namespace {

enum class Steering : std::uint8_t {
  Brake,      // straight to the aim, and stop over it
  Overshoot,  // straight on at full speed
  RiseFirst,  // up, and only then across
  Follow,     // by the bends of the possible way
};

struct Style {
  double run_up;  // body radii from the proposed take-off towards the aim; it stops at a brink
  bool jump;
  Steering steering;
};

// The commonest come first.
constexpr std::array styles{
    Style{0, false, Steering::Brake},     Style{0, true, Steering::Brake},      Style{3, true, Steering::Overshoot},
    Style{0, false, Steering::Overshoot}, Style{0, true, Steering::Overshoot},  Style{0, true, Steering::Follow},
    Style{0, false, Steering::Follow},    Style{-1, true, Steering::RiseFirst}, Style{-3, true, Steering::Brake},
    Style{-6, true, Steering::Overshoot},
};

constexpr int most_flight_ticks = 1800;
constexpr int most_ticks_to_edge = 30;
constexpr int brink_probes_per_radius = 15;
constexpr double at_bend_m = 0.05;
constexpr double missed_depth_m = 1;

struct Bend {
  Vec3 point;
  double ceiling;  // the feet must be this low before the body goes on
};

class Attempt {
 public:
  Attempt(Ground& ground, const Way& way, int goal, const IsNew& is_new)
      : ground_(ground),
        grid_(ground.grid()),
        way_(way),
        goal_(goal),
        is_new_(is_new),
        target_(ground.graph().nodes()[goal].target < 0 ? nullptr
                                                        : &ground.target(ground.graph().nodes()[goal].target)),
        pilot_(ground.walker(), ground.graph().nodes()[way.start_node].state(), target_) {}

  std::optional<int> run() {
    const auto is_afloat = [&](const Waypoint& p) {
      return p.foothold >= 0 && grid_.footholds()[p.foothold].is_afloat;
    };
    const auto last_afloat = std::find_if(way_.points.rbegin(), way_.points.rend(), is_afloat);
    if (last_afloat == way_.points.rend()) return walk_and_jump();
    const Pilot::Checkpoint start = pilot_.checkpoint();
    if (const std::optional<int> reached = swim(std::min(last_afloat.base() + 1, way_.points.end()))) return reached;
    pilot_.rewind(start);
    return walk_and_jump();
  }

 private:
  using Points = std::vector<Waypoint>::const_iterator;

  std::optional<int> swim(Points end) {
    if (!swim_along(pilot_, grid_, {way_.points.begin(), end})) return std::nullopt;
    const Vec3 aim = final_aim() - up(target_ == nullptr ? 0 : least_height(pilot_.body()) / 2);
    const Pilot::Checkpoint afloat = pilot_.checkpoint();
    for (const WayAshore way : ways_ashore) {
      go_ashore(pilot_, std::isfinite(aim.y) ? aim : horizontal(aim) + up(afloat.state.feet.y), way);
      if (const std::optional<int> reached = finish()) return reached;
      pilot_.rewind(afloat);
    }
    return std::nullopt;
  }

  std::optional<int> walk_and_jump() {
    const auto first_air = std::ranges::find(way_.points, -1, &Waypoint::foothold);
    const Vec3 aim = final_aim();
    const Pilot::Checkpoint start = pilot_.checkpoint();
    for (auto point = way_.points.begin(); point != first_air; ++point) {
      const Cell& cell = grid_.cell_of_span(point->span);
      pilot_.walk_towards(cell.is_plain ? clamp_to(cell.square, aim) : cell.square.centre);
    }
    if (const std::optional<int> reached = walk_on(aim)) return reached;
    if (first_air == way_.points.end()) {
      pilot_.rewind(start);
      return walk_on(aim);
    }

    const auto first_landing =
        std::find_if(first_air, way_.points.end(), [](const Waypoint& p) { return p.foothold >= 0; });
    find_bends(first_air, first_landing);
    if (const std::optional<int> reached = try_styles(aim)) return reached;
    // A way of several flights may rest on a perch that has no node yet.
    const bool flies_on = std::find_if(first_landing, way_.points.end(),
                                       [](const Waypoint& p) { return p.foothold < 0; }) != way_.points.end();
    return flies_on ? try_styles(point_of(*first_landing)) : std::nullopt;
  }

  [[nodiscard]] Vec3 point_of(const Waypoint& point) const {
    return grid_.cell_of_span(point.span).square.centre + up(point.height);
  }

  [[nodiscard]] Vec3 final_aim() const {
    const Waypoint& last = way_.points.back();
    if (target_ == nullptr) return ground_.aim_for(goal_);
    if (target_->is_void()) return horizontal(point_of(last)) + up(-infinity);
    return target_->aim_from(point_of(last));
  }

  std::optional<int> walk_on(const Vec3& aim) {
    const Pilot::Checkpoint before = pilot_.checkpoint();
    // A far aim is for the flight: the body would only wander along the edge.
    const Vec3 step = clamp_length(horizontal(aim - before.state.feet), pilot_.body().reach + stride_of(pilot_.body()));
    const bool has_flight = std::ranges::find(way_.points, -1, &Waypoint::foothold) != way_.points.end();
    pilot_.walk_towards(has_flight && target_ == nullptr ? before.state.feet + step : aim);
    const std::optional<int> reached = finish();
    if (!reached) pilot_.rewind(before);
    return reached;
  }

  // Where the way ducks or turns back, or else its point farthest from the straight line.
  void find_bends(Points first, Points last) {
    const Vec3 from = point_of(*first);
    const Vec3 to = point_of(*(last - 1));
    Bend widest{from, infinity};
    double most = 0;
    for (auto point = first + 1; point < last; ++point) {
      if (point->is_bent) bends_.push_back({point_of(*(point - 1)), grid_.spans()[point->span].high});
      const double aside = horizontal_distance(nearest_in_plan(from, to, point_of(*point)), point_of(*point));
      if (aside > most) {
        most = aside;
        widest.point = point_of(*point);
      }
    }
    if (bends_.empty() && most > pilot_.body().radius / 2) bends_.push_back(widest);
  }

  std::optional<int> try_styles(const Vec3& aim) {
    const Pilot::Checkpoint take_off = pilot_.checkpoint();
    const Vec3 start = ground_.graph().nodes()[way_.start_node].feet;
    const bool is_over_aim = horizontal_distance(aim, take_off.state.feet) < at_bend_m;
    const Vec3 heading = normalized(horizontal(aim - (is_over_aim ? start : take_off.state.feet)));
    for (const Style& style : styles) {
      const bool is_useless = style.jump
                                  ? pilot_.body().jump_height == 0
                                  : pilot_.body().jump_height > 0 && aim.y > take_off.state.feet.y + pilot_.body().step;
      if (is_useless || (style.steering == Steering::Follow && bends_.empty())) continue;
      run_up(heading, style.run_up * pilot_.body().radius);
      fly(style, aim, heading);
      if (const std::optional<int> reached = finish()) return reached;
      pilot_.rewind(take_off);
    }
    return std::nullopt;
  }

  // A jump goes farthest from where the body's base has rolled about as far over the edge as it can land on one.
  void run_up(const Vec3& heading, double advance) {
    if (advance <= 0) {
      pilot_.walk_towards(pilot_.state().feet + heading * advance);
      return;
    }
    const double probe = pilot_.body().radius / brink_probes_per_radius;
    for (int i = 0; i < advance / probe; ++i) {
      const Pilot::Checkpoint before = pilot_.checkpoint();
      const bool went_on = pilot_.walk_towards(before.state.feet + heading * probe, Pilot::Course::Straight);
      if (went_on && pilot_.state().ground - pilot_.state().feet.y <= edge_sag(pilot_.body())) continue;
      if (!pilot_.has_touched()) pilot_.rewind(before);
      return;
    }
  }

  void fly(const Style& style, const Vec3& aim, const Vec3& heading) {
    std::size_t bend = style.steering == Steering::Follow ? 0 : bends_.size();
    const double start_height = pilot_.state().feet.y;
    bool has_flown = false;
    for (int tick = 0; tick < most_flight_ticks && !pilot_.has_ended(); ++tick) {
      const BodyState& state = pilot_.state();
      while (bend < bends_.size() && has_passed(bends_[bend], state)) ++bend;
      Vec3 velocity = pilot_.velocity_towards(bend < bends_.size() ? bends_[bend].point : aim, true);
      if (style.steering == Steering::Overshoot) velocity = heading * pilot_.body().speed;
      if (style.steering == Steering::RiseFirst && (tick == 0 || state.velocity.y > jump_speed(pilot_.body()) / 2))
        velocity = {};
      const Vec3 before = state.feet;
      pilot_.apply({velocity, style.jump && tick == 0});
      if (state.launcher >= 0 || (state.feet == before && state.velocity.y == 0 && has_flown)) return;

      has_flown = has_flown || state.gait == Gait::Falling;
      const bool has_missed = state.velocity.y < 0 && state.feet.y < aim.y - pilot_.body().height - missed_depth_m;
      const bool has_landed =
          has_flown && state.is_standing() && (style.jump || state.feet.y < start_height - pilot_.body().step);
      if (has_missed || has_landed || (state.is_standing() && tick > most_ticks_to_edge)) return;
    }
  }

  [[nodiscard]] static bool has_passed(const Bend& bend, const BodyState& state) {
    return horizontal_distance(bend.point, state.feet) <
               std::max(at_bend_m, length(horizontal(state.velocity)) * tick_s) &&
           state.feet.y <= bend.ceiling;
  }

  std::optional<int> finish() {
    if (pilot_.has_touched()) return record(goal_);
    if (!pilot_.state().is_standing() || !grid_.covers(pilot_.state().feet)) return std::nullopt;
    const Pilot::Checkpoint landed = pilot_.checkpoint();
    if (target_ == nullptr) {
      const Vec3 goal = ground_.graph().nodes()[goal_].feet;
      if (distance(goal, landed.state.feet) < pilot_.body().radius && pilot_.walk_to(goal)) return record(goal_);
      pilot_.rewind(landed);
    }
    if (const int under = ground_.node_under(landed.state); under >= 0 && !is_new_(under)) return std::nullopt;
    std::optional<int> node = ground_.walk_to_node(pilot_);
    if (pilot_.has_touched()) return record(goal_);
    if (!node && is_on_way(landed.state)) node = ground_.add_pose(landed.state);
    return node && is_new_(*node) ? record(*node) : std::nullopt;
  }

  [[nodiscard]] bool is_on_way(const BodyState& state) const {
    const int foothold = grid_.find_foothold(state.feet, state.ground);
    return foothold >= 0 && ground_.node_on(foothold) < 0 &&
           std::ranges::find(way_.points, foothold, &Waypoint::foothold) != way_.points.end();
  }

  std::optional<int> record(int node) {
    record_move(ground_, way_.start_node, node, pilot_.inputs());
    return node;
  }

  Ground& ground_;
  const SpaceGrid& grid_;
  const Way& way_;
  int goal_;
  const IsNew& is_new_;
  const Target* target_;
  Pilot pilot_;
  std::vector<Bend> bends_;
};

}  // namespace

std::optional<int> prove_way(Ground& ground, const Way& way, int goal, const IsNew& is_new) {
  return Attempt(ground, way, goal, is_new).run();
}

void record_move(Ground& ground, int from, int to, std::vector<Input> inputs) {
  Move move{from, to, MoveKind::Walk, std::move(inputs)};
  BodyState state = ground.graph().nodes()[from].state();
  for (const Input& input : move.inputs) {
    const BodyState next = ground.walker().step(state, input);
    move.length += travelled(state, next);
    if (input.jump || next.is_afloat() || next.launcher >= 0) move.kind = MoveKind::Jump;
    if (move.kind == MoveKind::Walk && state.ground - next.ground > ground.body().step + height_tolerance_m)
      move.kind = MoveKind::Drop;
    state = next;
  }
  ground.graph().add_move(std::move(move));
}

}  // namespace levelproof
