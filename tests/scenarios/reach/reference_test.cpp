// The reach check against slow, plain references on random levels.
#include <set>

#include "agents/reach/solver.h"
#include "core/disjoint_sets.h"
#include "reports/report_json.h"
#include "scenarios/shared/routes.h"
#include "tests/support/checking.h"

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
std::vector<BodyState> brute_force_flood(CharacterController& controller, const BodyState& start) {
  constexpr double cell = 0.25;
  constexpr int directions = 12;
  std::vector<BodyState> found{start};
  std::set<std::array<long, 3>> seen;
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (int move = 0; move < 3 * directions; ++move) {
      const double angle = 2 * std::numbers::pi * move / directions;
      const Vec3 velocity =
          Vec3{std::cos(angle), 0, std::sin(angle)} * (controller.body().speed * (move < 2 * directions ? 1 : 0.3));
      BodyState state = found[next];
      for (int tick = 0; tick < 300 && state.is_alive() && (tick < 4 || !state.is_standing()); ++tick) {
        state = controller.step(state, {velocity, tick == 0 && move >= directions});
      }
      const Vec3 key = state.feet / cell;
      if (state.is_standing() && seen.insert({std::lround(key.x), std::lround(key.y), std::lround(key.z)}).second) {
        found.push_back(state);
      }
    }
  }
  return found;
}

void expect_brute_force_not_to_be_ruled_out(const Body& able, double min_proven_share) {
  int asked = 0;
  int proven = 0;
  for_each_seed(4, {173}, [&](Random& random) {
    const World world(cluttered_room(random, 7, 16).build(Placement::random(random)));
    Body body = able;
    if (random.chance(0.4)) body.jump_height = 0;
    ReachSolver solver(world, {}, body, world.bounds(), 1);
    int start = 0;
    for (int node = 0; node < std::ssize(solver.graph().nodes()); ++node) {
      const Vec3 middle = solver.graph().nodes()[node].feet + up(1);
      if (middle.y < world.bounds().min.y + 1.2 && !world.inside_solid(middle, {}) && random.chance(0.01)) start = node;
    }
    const std::vector<BodyState> reached =
        brute_force_flood(solver.model().controller(), solver.graph().nodes()[start].state());
    Question question{{start}, {}};
    for (const BodyState& state : reached) question.wanted.push_back(solver.model().add_pose(state));
    const Outcome outcome = solver.ask(question);
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const Vec3& at = reached[i].feet;
      ASSERT_NE(outcome.answers[i], Answer::Impossible) << at.x << " " << at.y << " " << at.z;
    }
    asked += static_cast<int>(reached.size());
    proven += static_cast<int>(std::ranges::count(outcome.answers, Answer::Proven));
  });
  EXPECT_GT(proven, min_proven_share * asked);
}

TEST(ReachReference, WhereverABruteForceFloodGetsIsNotRuledOut) { expect_brute_force_not_to_be_ruled_out({}, 0.98); }

TEST(ReachReference, NorIsItForABox) { expect_brute_force_not_to_be_ruled_out({.shape = BodyShape::Box}, 0.98); }

TEST(ReachReference, NorIsItForABodyThatStepsInTheAir) {
  for (const BodyShape shape : {BodyShape::Capsule, BodyShape::Box})
    expect_brute_force_not_to_be_ruled_out({.shape = shape, .steps_in_air = true}, 0.98);
}

// In a closed room with random clutter, a trap must be one that brute force does not get out of either.
TEST(ReachReference, ClutterIsDecidedAndItsTrapsAreReal) {
  int levels = 0;
  int inconclusive = 0;
  for_each_seed(6, [&](Random& random) {
    SceneBuilder scene = cluttered_room(random, 9, 22);
    const World unplaced(scene.build());
    CharacterController settler(unplaced, {}, {});
    for (const MarkerKind kind : {MarkerKind::Spawn, MarkerKind::Goal}) {
      std::optional<BodyState> state;
      while (!state) state = settler.settle({random.uniform(0.5, 8.5), 0, random.uniform(0.5, 8.5)});
      scene.marker(kind, std::string(name_of(kind)), state->feet);
    }
    const Level level = scene.build(Placement::random(random));
    const Report report = audited_check(level);
    ++levels;
    inconclusive += report.verdict == Verdict::Inconclusive ? 1 : 0;
    const World world(level);
    CharacterController controller(world, {}, {});
    for (const Finding& finding : report.findings) {
      if (finding.severity != Severity::Error || finding.code == "spawn-blocked") continue;
      ASSERT_NE(finding.code, "fall-out");
      const std::optional<BodyState> start =
          controller.settle(finding.code == "trap" ? finding.position : level.markers[0].position);
      for (const BodyState& state : brute_force_flood(controller, start.value())) {
        ASSERT_FALSE(touches(Target::of(level.markers[1]), controller, state)) << finding.message;
      }
    }
  });
  EXPECT_LE(inconclusive, levels / 20);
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
        if (std::abs(landing_of_jump(controller, {20 - cm / 100.0, gradient * cm / 100, 10}).y - top) < 0.01)
          return true;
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
