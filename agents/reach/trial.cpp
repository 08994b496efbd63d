#include "agents/reach/trial.h"

#include <cassert>

#include "agents/reach/timing.h"

namespace levelproof {
namespace {

// A game's own controller never comes to a node exactly, so its run must also work after a walk from the next ones.
bool is_repeatable(InputDriver& run, const MoveGraph& graph, int from, int to, const Target* target) {
  bool repeats = true;
  if (run.controller().is_built_in()) return repeats;
  graph.for_each_link(from, [&](int neighbour) {
    InputDriver again(run.controller(), graph.nodes()[neighbour].state(), target);
    if (!repeats || !again.walk_to(graph.nodes()[from].feet)) return;
    again.play(run.inputs());
    repeats = again.has_touched() ||
              (!run.has_touched() && again.state().is_standing() && again.walk_to(graph.nodes()[to].feet));
  });
  return repeats;
}

}  // namespace

Trial::Trial(ReachModel& model, const Path& path, int goal, const IsNew& is_new)
    : model_(model),
      path_(path),
      goal_(goal),
      is_new_(is_new),
      target_(model.graph().nodes()[goal].target < 0 ? nullptr : &model.target(model.graph().nodes()[goal].target)),
      driver_(model.controller(), model.graph().nodes()[path.start_node].state(), target_) {}

// The nearest point of a kill volume that the body might touch from there.
std::optional<Vec3> Trial::deadly_point_by(const Waypoint& point) const {
  const Square& area = model_.grid().cell_of_span(point.span).square;
  const Vec3 middle = point_of(point) + up(min_height(driver_.body()) / 2);
  const double range = area.half_diagonal() + driver_.body().radius;
  std::vector<const Triangle*> near;
  model_.world().gather(Box{middle, middle}.grown({range, infinity, range}), model_.controller().world_state(), near);
  std::optional<Vec3> nearest;
  for (const Triangle* face : near) {
    if (!face->kills || !touch_heights(*face, driver_.body(), area, model_.grid().spans()[point.span])) continue;
    const Vec3 candidate = nearest_point(*face, middle);
    if (!nearest || distance(candidate, middle) < distance(*nearest, middle)) nearest = candidate;
  }
  return nearest;
}

Vec3 Trial::aim() const {
  const Waypoint& last = path_.points.back();
  if (target_ == nullptr) return model_.aim_for(goal_);
  if (const std::optional<Vec3> deadly = target_->is_death ? deadly_point_by(last) : std::nullopt) return *deadly;
  if (target_->is_void()) return horizontal(point_of(last)) + up(-infinity);
  return target_->aim_from(point_of(last));
}

std::optional<int> Trial::end_of_run() {
  if (driver_.has_touched()) return goal_;
  if (!driver_.state().is_standing() || !model_.grid().covers(driver_.state().feet)) return std::nullopt;
  const InputDriver::Checkpoint landed = driver_.checkpoint();
  if (target_ == nullptr) {
    const Vec3 goal = model_.graph().nodes()[goal_].feet;
    if (distance(goal, landed.state.feet) < driver_.body().radius && driver_.walk_to(goal)) return goal_;
    driver_.rewind(landed);
  }
  if (const int under = model_.node_under(landed.state); under >= 0 && !is_new_(under)) return std::nullopt;
  std::optional<int> node = model_.walk_to_node(driver_);
  if (driver_.has_touched()) return goal_;
  if (!node && is_on_path(landed.state)) node = model_.add_pose(landed.state);
  return node && is_new_(*node) ? node : std::nullopt;
}

bool Trial::is_on_path(const BodyState& state) const {
  const int foothold = model_.grid().find_foothold(state.feet, state.ground);
  return foothold >= 0 && model_.node_on(foothold) < 0 && model_.can_rest(state) &&
         std::ranges::find(path_.points, foothold, &Waypoint::foothold) != path_.points.end();
}

Leaper Trial::leaper() {
  return {driver_, [this] {
            reached_ = end_of_run();
            if (reached_ && !is_repeatable(driver_, model_.graph(), path_.start_node, *reached_, target_))
              reached_.reset();
            if (reached_) record_move(model_, path_.start_node, *reached_, driver_.inputs());
            return reached_.has_value();
          }};
}

void record_move(ReachModel& model, int from, int to, std::vector<Input> inputs) {
  assert(model.graph().nodes()[from].target < 0);  // a run starts from a pose
  Move move{from, to, MoveKind::Walk, std::move(inputs)};
  BodyState state = model.graph().nodes()[from].state();
  const bool has_movers = !model.world().movers().empty();
  std::vector<BodyState> run;
  for (const Input& input : move.inputs) {
    const BodyState next = model.controller().step(state, input);
    if (has_movers && move.length == 0 && input.velocity == Vec3{} && next.feet == state.feet && next.carrier < 0 &&
        !input.jump)
      ++move.wait;
    move.length += travelled(state, next);
    if (input.jump || next.is_afloat() || next.launcher >= 0 || next.mode >= MovementMode::Dashing)
      move.kind = MoveKind::Jump;
    if (move.kind == MoveKind::Walk && state.ground - next.ground > model.body().step + height_tolerance_m)
      move.kind = MoveKind::Drop;
    state = next;
    if (has_movers) run.push_back(state);
    // No shortcut may take the place of a way that was found through a hurt volume.
    if (move.kind == MoveKind::Walk && next.damage > 0) move.kind = MoveKind::Rush;
  }
  move.period = period_of(model.world(), model.body(), run);
  if (move.kind == MoveKind::Walk && move.period > 0) move.kind = MoveKind::Rush;
  model.graph().add_move(std::move(move));
}

}  // namespace levelproof
