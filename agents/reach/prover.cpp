#include "agents/reach/prover.h"

#include <cassert>

#include "agents/moves/swimming.h"

namespace levelproof {
namespace {

enum class Steering : std::uint8_t {
  Brake,      // straight to the aim, and stop over it
  Overshoot,  // straight on at full speed
  RiseFirst,  // up, and only then across
  Follow,     // by the bends of the possible path
};

struct Style {
  double run_up;  // body radii from the proposed take-off towards the aim; it stops at a drop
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

constexpr int max_air_ticks = 1800;
constexpr int max_ticks_to_edge = 30;
constexpr int brink_probes_per_radius = 15;
constexpr double at_bend_m = 0.05;
constexpr double missed_depth_m = 1;

struct Bend {
  Vec3 point;
  double ceiling;  // the feet must be this low before the body goes on
};

class Attempt {
 public:
  Attempt(ReachModel& model, const Path& path, int goal, const IsNew& is_new)
      : model_(model),
        grid_(model.grid()),
        path_(path),
        goal_(goal),
        is_new_(is_new),
        target_(model.graph().nodes()[goal].target < 0 ? nullptr : &model.target(model.graph().nodes()[goal].target)),
        driver_(model.controller(), model.graph().nodes()[path.start_node].state(), target_) {}

  std::optional<int> run() {
    const auto is_afloat = [&](const Waypoint& p) {
      return p.foothold >= 0 && grid_.footholds()[p.foothold].is_afloat;
    };
    const auto last_afloat = std::find_if(path_.points.rbegin(), path_.points.rend(), is_afloat);
    if (last_afloat == path_.points.rend()) return walk_and_jump();
    const InputDriver::Checkpoint start = driver_.checkpoint();
    if (const std::optional<int> reached = swim(std::min(last_afloat.base() + 1, path_.points.end()))) return reached;
    driver_.rewind(start);
    return walk_and_jump();
  }

 private:
  using Points = std::vector<Waypoint>::const_iterator;

  std::optional<int> swim(Points end) {
    if (!swim_along(driver_, grid_, {path_.points.begin(), end})) return std::nullopt;
    const Vec3 aim = final_aim() - up(target_ == nullptr ? 0 : min_height(driver_.body()) / 2);
    const InputDriver::Checkpoint afloat = driver_.checkpoint();
    for (const ExitStyle style : exit_styles) {
      go_ashore(driver_, std::isfinite(aim.y) ? aim : horizontal(aim) + up(afloat.state.feet.y), style);
      if (const std::optional<int> reached = finish()) return reached;
      driver_.rewind(afloat);
    }
    return std::nullopt;
  }

  std::optional<int> walk_and_jump() {
    const auto first_air = std::ranges::find(path_.points, -1, &Waypoint::foothold);
    const Vec3 aim = final_aim();
    const InputDriver::Checkpoint start = driver_.checkpoint();
    for (auto point = path_.points.begin(); point != first_air; ++point) {
      const Cell& cell = grid_.cell_of_span(point->span);
      driver_.walk_towards(cell.is_plain ? clamp_to(cell.square, aim) : cell.square.centre);
    }
    if (const std::optional<int> reached = walk_on(aim)) return reached;
    if (first_air == path_.points.end()) {
      driver_.rewind(start);
      return walk_on(aim);
    }

    const auto first_landing =
        std::find_if(first_air, path_.points.end(), [](const Waypoint& p) { return p.foothold >= 0; });
    find_bends(first_air, first_landing);
    if (const std::optional<int> reached = try_styles(aim)) return reached;
    // A path of several jump arcs may rest on a perch that has no node yet.
    const bool flies_on = std::find_if(first_landing, path_.points.end(),
                                       [](const Waypoint& p) { return p.foothold < 0; }) != path_.points.end();
    return flies_on ? try_styles(point_of(*first_landing)) : std::nullopt;
  }

  [[nodiscard]] Vec3 point_of(const Waypoint& point) const {
    return grid_.cell_of_span(point.span).square.centre + up(point.height);
  }

  // The nearest point of a kill volume that the body might touch from there.
  [[nodiscard]] std::optional<Vec3> deadly_point_by(const Waypoint& point) const {
    const Square& area = grid_.cell_of_span(point.span).square;
    const Vec3 middle = point_of(point) + up(min_height(driver_.body()) / 2);
    const double range = area.half_diagonal() + driver_.body().radius;
    std::vector<const Triangle*> near;
    model_.world().gather(Box{middle, middle}.grown({range, infinity, range}), model_.controller().world_state(), near);
    std::optional<Vec3> nearest;
    for (const Triangle* face : near) {
      if (!face->kills || !touch_heights(*face, driver_.body(), area, grid_.spans()[point.span])) continue;
      const Vec3 candidate = nearest_point(*face, middle);
      if (!nearest || distance(candidate, middle) < distance(*nearest, middle)) nearest = candidate;
    }
    return nearest;
  }

  [[nodiscard]] Vec3 final_aim() const {
    const Waypoint& last = path_.points.back();
    if (target_ == nullptr) return model_.aim_for(goal_);
    if (const std::optional<Vec3> deadly = target_->is_death ? deadly_point_by(last) : std::nullopt) return *deadly;
    if (target_->is_void()) return horizontal(point_of(last)) + up(-infinity);
    return target_->aim_from(point_of(last));
  }

  std::optional<int> walk_on(const Vec3& aim) {
    const InputDriver::Checkpoint before = driver_.checkpoint();
    // A far aim is for the jump: on foot, the body would only wander along the edge.
    const Vec3 step =
        clamp_length(horizontal(aim - before.state.feet), driver_.body().reach + stride_of(driver_.body()));
    const bool has_arc = std::ranges::find(path_.points, -1, &Waypoint::foothold) != path_.points.end();
    driver_.walk_towards(has_arc && target_ == nullptr ? before.state.feet + step : aim);
    const std::optional<int> reached = finish();
    if (!reached) driver_.rewind(before);
    return reached;
  }

  // Where the path ducks or turns back, or else its point farthest from the straight line.
  void find_bends(Points first, Points last) {
    const Vec3 from = point_of(*first);
    const Vec3 to = point_of(*(last - 1));
    Bend widest{from, infinity};
    double most = 0;
    for (auto point = first + 1; point < last; ++point) {
      if (point->is_bent) bends_.push_back({point_of(*(point - 1)), grid_.spans()[point->span].high});
      const double aside = horizontal_distance(nearest_on_segment_xz(from, to, point_of(*point)), point_of(*point));
      if (aside > most) {
        most = aside;
        widest.point = point_of(*point);
      }
    }
    if (bends_.empty() && most > driver_.body().radius / 2) bends_.push_back(widest);
  }

  std::optional<int> try_styles(const Vec3& aim) {
    const InputDriver::Checkpoint take_off = driver_.checkpoint();
    const Vec3 start = model_.graph().nodes()[path_.start_node].feet;
    const bool is_over_aim = horizontal_distance(aim, take_off.state.feet) < at_bend_m;
    const Vec3 heading = normalized(horizontal(aim - (is_over_aim ? start : take_off.state.feet)));
    for (const Style& style : styles) {
      const bool is_useless =
          style.jump ? driver_.body().jump_height == 0
                     : driver_.body().jump_height > 0 && aim.y > take_off.state.feet.y + driver_.body().step;
      if (is_useless || (style.steering == Steering::Follow && bends_.empty())) continue;
      run_up(heading, style.run_up * driver_.body().radius);
      fly(style, aim, heading);
      if (const std::optional<int> reached = finish()) return reached;
      driver_.rewind(take_off);
    }
    return std::nullopt;
  }

  // A jump goes farthest from where the body's base has rolled about as far over the edge as it can land on one.
  void run_up(const Vec3& heading, double advance) {
    if (advance <= 0) {
      driver_.walk_towards(driver_.state().feet + heading * advance);
      return;
    }
    const double probe = driver_.body().radius / brink_probes_per_radius;
    for (int i = 0; i < advance / probe; ++i) {
      const InputDriver::Checkpoint before = driver_.checkpoint();
      const bool went_on = driver_.walk_towards(before.state.feet + heading * probe, InputDriver::Course::Straight);
      if (went_on && driver_.state().ground - driver_.state().feet.y <= edge_sag(driver_.body())) continue;
      if (!driver_.has_touched()) driver_.rewind(before);
      return;
    }
  }

  void fly(const Style& style, const Vec3& aim, const Vec3& heading) {
    std::size_t bend = style.steering == Steering::Follow ? 0 : bends_.size();
    const double start_height = driver_.state().feet.y;
    bool has_flown = false;
    for (int tick = 0; tick < max_air_ticks && !driver_.has_ended(); ++tick) {
      const BodyState& state = driver_.state();
      while (bend < bends_.size() && has_passed(bends_[bend], state)) ++bend;
      Vec3 velocity = driver_.velocity_towards(bend < bends_.size() ? bends_[bend].point : aim, true);
      if (style.steering == Steering::Overshoot) velocity = heading * driver_.body().speed;
      if (style.steering == Steering::RiseFirst && (tick == 0 || state.velocity.y > jump_speed(driver_.body()) / 2))
        velocity = {};
      const Vec3 before = state.feet;
      driver_.apply({velocity, style.jump && tick == 0});
      if (state.launcher >= 0 || (state.feet == before && state.velocity.y == 0 && has_flown)) return;

      has_flown = has_flown || state.mode == MovementMode::Falling;
      const bool has_missed = state.velocity.y < 0 && state.feet.y < aim.y - driver_.body().height - missed_depth_m;
      const bool has_landed =
          has_flown && state.is_standing() && (style.jump || state.feet.y < start_height - driver_.body().step);
      if (has_missed || has_landed || (state.is_standing() && tick > max_ticks_to_edge)) return;
    }
  }

  [[nodiscard]] static bool has_passed(const Bend& bend, const BodyState& state) {
    return horizontal_distance(bend.point, state.feet) <
               std::max(at_bend_m, length(horizontal(state.velocity)) * tick_s) &&
           state.feet.y <= bend.ceiling;
  }

  std::optional<int> finish() {
    if (driver_.has_touched()) return record(goal_);
    if (!driver_.state().is_standing() || !grid_.covers(driver_.state().feet)) return std::nullopt;
    const InputDriver::Checkpoint landed = driver_.checkpoint();
    if (target_ == nullptr) {
      const Vec3 goal = model_.graph().nodes()[goal_].feet;
      if (distance(goal, landed.state.feet) < driver_.body().radius && driver_.walk_to(goal)) return record(goal_);
      driver_.rewind(landed);
    }
    if (const int under = model_.node_under(landed.state); under >= 0 && !is_new_(under)) return std::nullopt;
    std::optional<int> node = model_.walk_to_node(driver_);
    if (driver_.has_touched()) return record(goal_);
    if (!node && is_on_path(landed.state)) node = model_.add_pose(landed.state);
    return node && is_new_(*node) ? record(*node) : std::nullopt;
  }

  [[nodiscard]] bool is_on_path(const BodyState& state) const {
    const int foothold = grid_.find_foothold(state.feet, state.ground);
    return foothold >= 0 && model_.node_on(foothold) < 0 &&
           std::ranges::find(path_.points, foothold, &Waypoint::foothold) != path_.points.end();
  }

  std::optional<int> record(int node) {
    record_move(model_, path_.start_node, node, driver_.inputs());
    return node;
  }

  ReachModel& model_;
  const SpaceGrid& grid_;
  const Path& path_;
  int goal_;
  const IsNew& is_new_;
  const Target* target_;
  InputDriver driver_;
  std::vector<Bend> bends_;
};

}  // namespace

std::optional<int> prove_path(ReachModel& model, const Path& path, int goal, const IsNew& is_new) {
  assert(path.start_node >= 0 && !path.points.empty());
  return Attempt(model, path, goal, is_new).run();
}

void record_move(ReachModel& model, int from, int to, std::vector<Input> inputs) {
  assert(model.graph().nodes()[from].target < 0);  // a run starts from a pose
  Move move{from, to, MoveKind::Walk, std::move(inputs)};
  BodyState state = model.graph().nodes()[from].state();
  for (const Input& input : move.inputs) {
    const BodyState next = model.controller().step(state, input);
    move.length += travelled(state, next);
    if (input.jump || next.is_afloat() || next.launcher >= 0) move.kind = MoveKind::Jump;
    if (move.kind == MoveKind::Walk && state.ground - next.ground > model.body().step + height_tolerance_m)
      move.kind = MoveKind::Drop;
    state = next;
  }
  model.graph().add_move(std::move(move));
}

}  // namespace levelproof
