// A game's own controller proves the routes, and the profile gives the bounds.
#include "agents/character/kinematic_controller.h"
#include "agents/reach/solver.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

// The default player gets up 1.09 m.
Answer answer_for_ledge(double height, double real_jump_height) {
  SceneBuilder scene;
  const World world(scene.room({0, 0, 0}, {10, 8, 4}).block({6, 0, 0}, {10, height, 4}).build());
  const ControllerFactory factory = [&](Body body, Surroundings& surroundings) {
    body.jump_height = real_jump_height;
    return std::make_unique<KinematicController>(body, surroundings);
  };
  ReachSolver solver(world, {}, {}, world.bounds(), 1, factory);
  const int start = solver.model().add_pose(solver.model().controller().settle({2, 0, 2}).value());
  const int top = solver.model().add_pose(solver.model().controller().settle({8, height, 2}).value());
  return solver.ask({{start}, {top}, Question::Extent::AllWanted, 3}).any();
}

TEST(OwnController, ThatMatchesItsProfileProvesAndRulesOut) {
  EXPECT_EQ(answer_for_ledge(0.9, Body{}.jump_height), Answer::Proven);
  EXPECT_EQ(answer_for_ledge(1.6, Body{}.jump_height), Answer::Impossible);
}

TEST(OwnController, ThatIsWeakerLeavesTheWayUndecided) { EXPECT_EQ(answer_for_ledge(0.9, 0.4), Answer::Undecided); }

TEST(OwnController, ThatIsStrongerHasNothingRuledOut) { EXPECT_NE(answer_for_ledge(1.6, 2), Answer::Impossible); }

}  // namespace
}  // namespace levelproof::test
