// A mover has no nodes, nor has the ground in its way, so the search for traps passes them over. This makes sure that
// the body gets off each of them that it might get onto. The ground that it gets to is examined like any other.
#include <fmt/core.h>

#include "agents/moves/free_play.h"
#include "agents/moves/mover_hops.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

constexpr double stranding_pitch_in_radii = 4;
constexpr int stranding_phases = 4;
constexpr std::int64_t glance_ticks = 5000;
// After so many long plays have failed, the rest get only a glance.
constexpr int max_long_plays = 8;

// What the proven moves from the reached ground show, by mover.
struct Rides {
  std::map<int, std::pair<Vec3, BodyState>> boarded;  // from where, and the state aboard
  std::set<int> left;                                 // for the ground or a goal
};

Rides rides_of(Reach& reach) {
  const MoveGraph& graph = reach.solver->graph();
  const ComponentSet reached(graph, graph.components_from(reach.starts));
  Rides rides;
  for (const Move& move : graph.moves()) {
    if (move.period == 0 || move.is_cut || !reached.has(move.from)) continue;
    const auto ends_there = [&](const Objective& objective) { return objective.is_goal && objective.node == move.to; };
    const bool leaves = graph.nodes()[move.to].target < 0 || std::ranges::any_of(reach.objectives, ends_there);
    const Node& start = graph.nodes()[move.from];
    for (const BodyState& state : replay(reach.controller(), Route::Leg{start.state(), move.inputs})) {
      if (state.carrier < 0 || !state.is_standing()) continue;
      rides.boarded.try_emplace(state.carrier, start.feet, state);
      if (leaves) rides.left.insert(state.carrier);
    }
  }
  return rides;
}

// The body on the mover's deck.
std::optional<BodyState> pose_aboard(CharacterController& controller, int index) {
  const MovingSolid& mover = controller.world().movers()[index];
  for (const Vec3& spot : deck_of(mover, controller.body())) {
    for (int phase = 0; phase < stranding_phases; ++phase) {
      const int tick = mover.period() * phase / stranding_phases;
      const std::optional<BodyState> pose = controller.settle(mover.pose_at(tick).apply(spot), -infinity, tick);
      if (pose && pose->is_standing() && pose->carrier == index) return pose;
    }
  }
  return std::nullopt;
}

// The body on the ground that the mover passes over, about once a metre.
std::vector<BodyState> poses_in_way(ReachModel& model, const MovingSolid& mover) {
  const SpaceGrid& grid = model.grid();
  const Body& body = model.body();
  std::set<std::array<long, 3>> taken;
  std::vector<BodyState> poses;
  const auto add_pose = [&](int foothold) {
    const Vec3 point = grid.cell_of_foothold(foothold).square.centre + up(grid.footholds()[foothold].feet_high);
    const Vec3 place = point / (stranding_pitch_in_radii * body.radius);
    const std::array key{std::lround(place.x), std::lround(place.y), std::lround(place.z)};
    if (model.node_on(foothold) >= 0 || taken.contains(key) ||
        !mover.sweeps_near(point, body.radius, point.y - height_tolerance_m, point.y + body.height))
      return;
    for (int phase = 0; phase < stranding_phases; ++phase) {
      const std::optional<BodyState> pose =
          model.controller().settle(point, point.y - body.radius, mover.period() * phase / stranding_phases);
      if (!pose || !pose->is_standing() || pose->carrier >= 0) continue;
      taken.insert(key);
      return poses.push_back(*pose);
    }
  };
  grid.for_each_leaf(mover.swept_bounds().grown(body.radius),
                     [&](int leaf) { grid.for_each_foothold(leaf, add_pose); });
  return poses;
}

class StrandingSearch {
 public:
  StrandingSearch(Reach& reach, bool may_die) : reach_(reach), model_(reach.solver->model()), may_die_(may_die) {}

  std::size_t run() {
    const Rides rides = rides_of(reach_);
    for (int index = 0; index < std::ssize(model_.world().movers()); ++index) {
      const MovingSolid& mover = model_.world().movers()[index];
      if (const auto boarding = rides.boarded.find(index); boarding == rides.boarded.end()) {
        const std::optional<BodyState> pose = pose_aboard(model_.controller(), index);
        if (pose) suspect(mover, *pose);
      } else if (const auto& [from, pose] = boarding->second; !rides.left.contains(index) && !gets_off(pose, from)) {
        doubt("can get onto", mover, pose);
      }
      for (const BodyState& pose : poses_in_way(model_, mover)) suspect(mover, pose);
    }
    if (!suspects_.empty()) doubt_suspects();
    return deadly_;
  }

 private:
  enum class Escape : std::uint8_t { None, ByDying, Alive };

  // A pose from which no way out is soon found.
  struct Suspect {
    const MovingSolid* mover;
    BodyState pose;
    Vec3 aim;
    int node;  // that the body must get to, to be in this pose
  };

  Escape play(const BodyState& pose, const Vec3& aim, std::int64_t ticks) {
    bool can_die = false;
    const auto is_off = [&](const BodyState& state) {
      can_die = can_die || !state.is_alive();
      return model_.node_under(state) >= 0;
    };
    if (play_freely(model_.controller(), pose, {.aim = aim, .may_end = is_off, .max_ticks = ticks}))
      return Escape::Alive;
    return can_die && may_die_ ? Escape::ByDying : Escape::None;
  }

  bool gets_off(const BodyState& pose, const Vec3& aim) {
    const Escape escape = play(pose, aim, long_plays_ < max_long_plays ? PlayGoal{}.max_ticks : glance_ticks);
    long_plays_ += escape == Escape::Alive ? 0 : 1;
    deadly_ += escape == Escape::ByDying ? 1 : 0;
    return escape != Escape::None;
  }

  [[nodiscard]] Vec3 nearest_rest(const Vec3& feet) const {
    std::pair<double, Vec3> nearest{infinity, model_.graph().nodes()[reach_.starts.front()].feet};
    for (const double radii : {8, 32}) {
      model_.for_each_node_in(Box{feet, feet}.grown(radii * model_.body().radius), [&](int node) {
        const Vec3& there = model_.graph().nodes()[node].feet;
        if (distance(there, feet) < nearest.first) nearest = {distance(there, feet), there};
      });
      if (std::isfinite(nearest.first)) break;
    }
    return nearest.second;
  }

  // Nobody need ask the way in where the way out is easy.
  void suspect(const MovingSolid& mover, const BodyState& pose) {
    const Vec3 aim = nearest_rest(pose.feet);
    InputDriver driver(model_.controller(), pose);
    driver.walk_towards(aim);
    if (model_.node_under(driver.state()) >= 0 || play(pose, aim, glance_ticks) != Escape::None) return;
    const int node = pose.carrier >= 0 ? entrance_of(pose.carrier)
                                       : model_.add_target({.points = {pose.feet + up(model_.body().radius)}});
    suspects_.push_back({&mover, pose, aim, node});
  }

  // One for each mover is enough.
  void doubt_suspects() {
    const std::vector<Answer> answers = reach_.solver->ask({reach_.starts, mapped(suspects_, &Suspect::node)}).answers;
    std::set<const MovingSolid*> doubted;
    for (std::size_t i = 0; i < suspects_.size(); ++i) {
      const Suspect& one = suspects_[i];
      if (answers[i] == Answer::Impossible || doubted.contains(one.mover) || gets_off(one.pose, one.aim)) continue;
      doubted.insert(one.mover);
      doubt(one.pose.carrier >= 0 ? "might get onto" : "might get into the way of", *one.mover, one.pose);
    }
  }

  [[nodiscard]] int entrance_of(int mover) const {
    int index = 0;
    while (model_.target(index).mover != mover) ++index;
    return model_.node_of_target(index);
  }

  void doubt(std::string_view how, const MovingSolid& mover, const BodyState& pose) {
    reach_.output.doubts.push_back({"trap", mover.name(), pose.feet,
                                    fmt::format("{} {} {} at {}, and found no way on from there", player_body, how,
                                                mover.name(), reach_.at(pose.feet)),
                                    DoubtKind::Unproven});
  }

  Reach& reach_;
  ReachModel& model_;
  bool may_die_;
  std::vector<Suspect> suspects_;
  std::size_t deadly_ = 0;
  int long_plays_ = 0;
};

}  // namespace

std::size_t doubt_stranding(Reach& reach, bool may_die) {
  return reach.workspace.world().movers().empty() ? 0 : StrandingSearch(reach, may_die).run();
}

}  // namespace levelproof
