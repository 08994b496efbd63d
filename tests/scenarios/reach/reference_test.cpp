// The reach check against slow, plain references on random levels.
#include <fmt/core.h>

#include <map>

#include "agents/reach/solver.h"
#include "core/disjoint_sets.h"
#include "reports/report_json.h"
#include "scenarios/shared/routes.h"
#include "tests/support/checking.h"
#include "tests/support/rough_room.h"

namespace levelproof::test {
namespace {

struct Maze {
  Level level;
  std::vector<bool> is_joined;  // to the first room, by room
};

// The wall is whole, or has a door that is too narrow, too low, or just large enough. Returns whether it is that.
bool add_random_wall(SceneBuilder& scene, Random& random, double thickness, double length) {
  const int kind = random.below(7);
  const double width = kind == 0 ? 0 : kind == 1 ? random.uniform(0.3, 0.55) : random.uniform(0.66, 1);
  scene.wall_with_door(0, thickness, length, 3, random.uniform(0.9, length - 0.9), width, kind == 2 ? 1.7 : 2.1);
  return kind > 2;
}

Maze random_maze(Random& random, int side) {
  const double room = random.uniform(2.2, 3.5);
  const double thickness = random.chance(0.3) ? 0 : random.uniform(0.05, 0.5);
  SceneBuilder scene;
  scene.room({0, 0, 0}, {side * room, 3, side * room}).spawn({room / 2, 0, room / 2});
  DisjointSets joined(side * side);
  for (int index = 0; index < side * side; ++index) {
    const int column = index % side;
    const int row = index / side;
    const Vec3 corner{column * room, 0, row * room};
    scene.marker(MarkerKind::Item, "item_" + std::to_string(index), corner + Vec3{room / 2, 0.5, room / 2});
    for (const bool across_x : {true, false}) {
      if ((across_x ? column : row) == side - 1) continue;
      SceneBuilder wall;
      const bool is_open = add_random_wall(wall, random, thickness, room);
      const Placement placement =
          across_x ? Placement{0, corner + Vec3{room, 0, 0}} : Placement{radians(90), corner + Vec3{0, 0, room}};
      std::ranges::copy(wall.build(placement).meshes, std::back_inserter(scene.level().meshes));
      if (is_open) joined.join(index, index + (across_x ? 1 : side));
    }
  }
  Maze maze{scene.build(Placement::random(random)), {}};
  for (int index = 0; index < side * side; ++index) maze.is_joined.push_back(joined.find(index) == joined.find(0));
  return maze;
}

TEST(ReachReference, MazesMatchTheirRoomGraph) {
  for_each_seed(3, [](Random& random) {
    const Maze maze = random_maze(random, 6);
    const Report report = audited_check(maze.level, {.require = {{{MarkerKind::Goal, 0}}}});
    for (std::size_t room = 0; room < maze.is_joined.size(); ++room) {
      EXPECT_EQ(target_of(report, "item_" + std::to_string(room)).reachable, std::optional<bool>(maze.is_joined[room]))
          << room;
    }
    EXPECT_THAT(codes_of(report), testing::Each("unreachable"));
    EXPECT_THAT(report.doubts, testing::IsEmpty());
  });
}

// Every state that the controller comes to rest in, by short walks and by jumps in twelve directions at two speeds.
// The first state in a cell stands for the others there.
struct BruteForceFlood {
  std::vector<BodyState> states;
  std::vector<std::vector<std::size_t>> sources;  // by state: those from which a move ends in its cell

  BruteForceFlood(CharacterController& controller, const BodyState& start, double cell = 0.25)
      : states{start}, sources(1) {
    constexpr int directions = 12;
    std::map<std::array<long, 3>, std::size_t> cells;
    for (std::size_t next = 0; next < states.size(); ++next) {
      for (int move = 0; move < 3 * directions; ++move) {
        const double speed = controller.body().speed * (move < 2 * directions ? 1 : 0.3);
        const Vec3 velocity = heading_of(2 * std::numbers::pi * move / directions) * speed;
        BodyState state = states[next];
        for (int tick = 0; tick < 300 && state.is_alive() && (tick < 4 || !state.is_standing()); ++tick) {
          const BodyState before = state;
          state = controller.step(state, {velocity, tick == 0 && move >= directions});
          if (state == before) break;
        }
        if (!state.is_standing()) continue;
        const Vec3 key = state.feet / cell;
        const auto [entry, is_new] =
            cells.try_emplace({std::lround(key.x), std::lround(key.y), std::lround(key.z)}, states.size());
        if (is_new) {
          states.push_back(state);
          sources.emplace_back();
        }
        sources[entry->second].push_back(next);
      }
    }
  }

  [[nodiscard]] bool gets_to(const Target& target, const CharacterController& controller) const {
    return std::ranges::any_of(states, [&](const BodyState& state) { return touches(target, controller, state); });
  }

  // The states from which it found no way to the target.
  [[nodiscard]] std::vector<BodyState> cut_off_from(const Target& target, const CharacterController& controller) const {
    std::vector<bool> leads_there(states.size());
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < states.size(); ++i) {
      if (touches(target, controller, states[i])) open.push_back(i);
    }
    while (!open.empty()) {
      const std::size_t state = open.back();
      open.pop_back();
      if (!leads_there[state]) open.insert(open.end(), sources[state].begin(), sources[state].end());
      leads_there[state] = true;
    }
    std::vector<BodyState> cut_off;
    for (std::size_t i = 0; i < states.size(); ++i) {
      if (!leads_there[i]) cut_off.push_back(states[i]);
    }
    return cut_off;
  }
};

std::string text_of(const Vec3& at) { return fmt::format("({:.3f}, {:.3f}, {:.3f})", at.x, at.y, at.z); }

// Asks the solver for each state, none of which may be ruled out.
struct Tally {
  int asked = 0;
  int proven = 0;

  void ask(ReachSolver& solver, int start, const std::vector<BodyState>& reached) {
    Question question{{start}, {}};
    for (const BodyState& state : reached) question.wanted.push_back(solver.model().add_pose(state));
    const Outcome outcome = solver.ask(question);
    for (std::size_t i = 0; i < reached.size(); ++i)
      ASSERT_NE(outcome.answers[i], Answer::Impossible) << "ruled out: " << text_of(reached[i].feet);
    asked += static_cast<int>(reached.size());
    proven += static_cast<int>(std::ranges::count(outcome.answers, Answer::Proven));
  }
};

void expect_brute_force_not_to_be_ruled_out(const Body& able, double min_proven_share) {
  Tally tally;
  for_each_seed(4, {173, 271}, [&](Random& random) {
    const World world(cluttered_room(random, 7, 16).build(Placement::random(random)));
    Body body = able;
    if (random.chance(0.4)) body.jump_height = 0;
    ReachSolver solver(world, {}, body, world.bounds(), 1);
    int start = 0;
    for (int node = 0; node < std::ssize(solver.graph().nodes()); ++node) {
      const Vec3 middle = solver.graph().nodes()[node].feet + up(1);
      if (middle.y < world.bounds().min.y + 1.2 && !world.inside_solid(middle, {}) && random.chance(0.01)) start = node;
    }
    tally.ask(solver, start,
              BruteForceFlood(solver.model().controller(), solver.graph().nodes()[start].state()).states);
  });
  EXPECT_GT(tally.proven, min_proven_share * tally.asked);
}

TEST(ReachReference, WhereverABruteForceFloodGetsIsNotRuledOut) { expect_brute_force_not_to_be_ruled_out({}, 0.98); }

TEST(ReachReference, NorIsItForABox) { expect_brute_force_not_to_be_ruled_out({.shape = BodyShape::Box}, 0.98); }

TEST(ReachReference, NorIsItForABodyThatStepsInTheAir) {
  for (const BodyShape shape : {BodyShape::Capsule, BodyShape::Box})
    expect_brute_force_not_to_be_ruled_out({.shape = shape, .steps_in_air = true}, 0.98);
}

TEST(ReachReference, NorIsItForABodyThatSnapsToTheFloorAndStepsInTheAir) {
  for (const double snap : {0.05, 0.6})
    expect_brute_force_not_to_be_ruled_out({.floor_snap = snap, .air_step = 0.25}, 0.98);
}

// The spawn and the goal are the first two markers, each on the lowest ground at some point of the room.
Level with_spawn_and_goal(SceneBuilder scene, double size, Random& random) {
  const World unplaced(scene.build());
  CharacterController settler(unplaced, {}, {});
  for (const MarkerKind kind : {MarkerKind::Spawn, MarkerKind::Goal}) {
    std::optional<BodyState> state;
    while (!state || !state->is_standing())
      state = settler.settle({random.uniform(0.5, size - 0.5), 0, random.uniform(0.5, size - 0.5)});
    scene.marker(kind, std::string(name_of(kind)), state->feet);
  }
  return scene.build(Placement::random(random));
}

// Brute force must not get to the goal from a trap, nor from the spawn if the goal is called unreachable.
void expect_errors_to_be_real(const Level& level, const Report& report, CharacterController& controller) {
  for (const Finding& finding : report.findings) {
    if (finding.severity != Severity::Error || finding.code == "spawn-blocked") continue;
    ASSERT_NE(finding.code, "fall-out");
    const std::optional<BodyState> start =
        controller.settle(finding.code == "trap" ? finding.position : level.markers[0].position);
    EXPECT_FALSE(BruteForceFlood(controller, start.value()).gets_to(Target::of(level.markers[1]), controller))
        << finding.message;
  }
}

TEST(ReachReference, ClutterIsDecidedAndItsTrapsAreReal) {
  int levels = 0;
  int inconclusive = 0;
  for_each_seed(6, {35, 235}, [&](Random& random) {
    const Level level = with_spawn_and_goal(cluttered_room(random, 9, 22), 9, random);
    const Report report = audited_check(level);
    ++levels;
    inconclusive += report.verdict == Verdict::Inconclusive ? 1 : 0;
    const World world(level);
    CharacterController controller(world, {}, {});
    expect_errors_to_be_real(level, report, controller);
  });
  RecordProperty("inconclusive", inconclusive);
  EXPECT_LE(inconclusive, 1 + levels / 20);
}

// Where brute force gets in but not on to the goal, a level may pass only if the solver has a route that it missed.
void expect_no_missed_trap(ReachSolver& solver, const BruteForceFlood& flood, const Target& goal) {
  const int goal_node = solver.model().add_target(goal);
  for (const BodyState& state : flood.cut_off_from(goal, solver.model().controller())) {
    const int node = solver.model().add_pose(state);
    const Answer answer = solver.ask({{node}, {goal_node}}).any();
    ASSERT_TRUE(answer == Answer::Proven && solver.travel({node}, goal_node))
        << "the level passes, but the way on from " << text_of(state.feet) << " is "
        << (answer == Answer::Impossible ? "ruled out" : "not proven");
  }
}

TEST(ReachReference, RoughGroundWithWedgesAndNooksAgreesWithBruteForce) {
  constexpr double size = 6;
  Tally tally;
  int levels = 0;
  int inconclusive = 0;
  for_each_seed(4, {202, 205}, [&](Random& random) {
    const Level level = with_spawn_and_goal(rough_room(random, size), size, random);
    const Report report = audited_check(level);
    ++levels;
    inconclusive += report.verdict == Verdict::Inconclusive ? 1 : 0;
    const World world(level);
    ReachSolver solver(world, {}, {}, world.bounds(), 1);
    CharacterController& controller = solver.model().controller();
    expect_errors_to_be_real(level, report, controller);
    // Rounding can move a spawn in a wedge to where the body does not fit.
    const std::optional<BodyState> spawn = controller.settle(level.markers[0].position);
    if (!spawn || !spawn->is_standing()) return;
    const BruteForceFlood flood(controller, *spawn, 0.3);
    if (report.verdict == Verdict::Pass) expect_no_missed_trap(solver, flood, Target::of(level.markers[1]));
    tally.ask(solver, solver.model().add_pose(*spawn), flood.states);
  });
  EXPECT_GT(tally.proven, 0.95 * tally.asked);
  RecordProperty("inconclusive", inconclusive);
  EXPECT_LE(inconclusive, 1 + levels / 4);
}

// The feet of the last standing state, in a jump at full speed along +x.
Vec3 landing_of_jump(CharacterController& controller, const Vec3& from) {
  BodyState state = controller.step(controller.settle(from).value(), {{5, 0, 0}, true});
  while (state.is_alive() && !state.is_standing()) state = controller.step(state, {{5, 0, 0}});
  return state.feet;
}

// Only a long jump from far up the hill gets there, and it passes over ground that has been walked already.
TEST(ReachReference, AJumpDownAHillOntoAPillarIsNotRuledOut) {
  for_each_seed(3, [](Random& random) {
    const double gradient = random.uniform(0.6, 0.9);
    const auto hill_with = [&](double top) {
      SceneBuilder scene;
      scene.quad({0, 20 * gradient, 0}, {0, 20 * gradient, 20}, {26, -6 * gradient, 20}, {26, -6 * gradient, 0});
      return scene.block({20, -1, 9.5}, {21, top, 10.5}).spawn({2, 18 * gradient, 3});
    };
    const auto is_landed_on = [&](double top) {
      const World world(hill_with(top).build());
      CharacterController controller(world, {}, {});
      for (int cm = 200; cm < 1500; cm += 5) {
        const Vec3 landing = landing_of_jump(controller, {20 - cm / 100.0, gradient * cm / 100, 10});
        if (landing.x > 19.5 && std::abs(landing.y - top) < 0.01) return true;
      }
      return false;
    };
    double top = 1.5;
    while (is_landed_on(top + 0.1)) top += 0.1;
    ASSERT_GT(top, 2.5);
    const auto is_reached = [&](double height) {
      const Level level = hill_with(height).goal({20.5, height + 1.5, 10}).build(Placement::random(random));
      return target_of(check(level, {.open_edges = true}, {.only = {"reach"}}), "goal").reachable;
    };
    EXPECT_EQ(is_reached(top), std::optional(true));
    EXPECT_EQ(is_reached(top + 3), std::optional(false));
  });
}

TEST(ReachReference, ReportDoesNotDependOnThreads) {
  for_each_seed(2, [](Random& random) {
    const Level level = random_maze(random, 5).level;
    const auto json_with = [&](int threads) {
      Report report = check(level, {}, {.threads = threads});
      report.timing.clear();
      return to_json(report);
    };
    EXPECT_EQ(json_with(1), json_with(2));
    EXPECT_EQ(json_with(1), json_with(5));
  });
}

// Round the end of a thin wall: two tangents to a circle of the body's radius, and the arc between them.
TEST(ReachReference, PathIsNearlyTheShortest) {
  for_each_seed(4, [](Random& random) {
    const Placement placement = Placement::random(random);
    SceneBuilder scene;
    const Level level =
        scene.room({0, 0, 0}, {20, 3, 14}).quad({10, 0, 0}, {10, 0, 9}, {10, 3, 9}, {10, 3, 0}).build(placement);
    const double aside = random.uniform(2, 8);
    const double back = random.uniform(2, 8);
    const double to_end = std::hypot(aside, back);
    const double shortest =
        2 * (std::sqrt(square(to_end) - square(0.3)) + 0.3 * (std::atan2(back, aside) + std::asin(0.3 / to_end)));
    const Profile profile;
    Workspace workspace(level, profile, 1);
    const Vec3 from = placement({10 - aside, 0, 9 - back});
    const auto paths =
        find_paths(workspace, "player",
                   {{from, placement({10 + aside, 0, 9 - back})}, {from, placement({5, 3, 5})}, {from, from}});
    EXPECT_GT(paths[0].length, shortest - 0.01);
    EXPECT_LT(paths[0].length, 1.03 * shortest);
    EXPECT_EQ(paths[1].answer, Answer::Impossible);
    EXPECT_EQ(paths[2].answer, Answer::Proven);
    EXPECT_NEAR(paths[2].length, 0, 1e-3);
  });
}

TEST(SpaceGrid, HasNoFootholdBeyondItsWindowAndKeepsThoseAtItsEdge) {
  const World world(SceneBuilder().room({0, 0, 0}, {40, 3, 40}).block({6, 0, 6}, {7, 1, 7}).build());
  ReachModel model(world, {}, {}, {{12, 0, 12}, {26, 3, 26}}, 1);
  EXPECT_EQ(model.grid().find_foothold({5, 0, 5}, 0), -1);
  for (int round = 0; round < 4; ++round) {
    std::vector<int> leaves;
    model.grid().for_each_leaf(world.bounds(), [&](int leaf) {
      if (model.grid().cells()[leaf].span_count > 0) leaves.push_back(leaf);
    });
    model.refine(leaves);
  }
  for (const Node& node : model.graph().nodes()) EXPECT_GE(model.grid().find_foothold(node.feet, node.ground), 0);
}

}  // namespace
}  // namespace levelproof::test
