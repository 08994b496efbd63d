#include "agents/character/controller.h"

#include "tests/support/bullet_referee.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

Vec3 random_vector(Random& random, double size) {
  return {random.uniform(-size, size), random.uniform(-size, size), random.uniform(-size, size)};
}

BodyState after(CharacterController& controller, BodyState state, const Input& input, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) state = controller.step(state, input);
  return state;
}

// Grazing contacts make the share itself ill-conditioned, so Bullet's answers for a slightly thinner and a slightly
// fatter capsule must bracket ours.
TEST(Sweep, AgreesWithBulletsConvexSweep) {
  constexpr double tolerance = 0.004;
  int hits = 0;
  for_each_seed(5, [&](Random& random) {
    const Level level = cluttered_room(random, 8, 14).build();
    const World world(level);
    const BulletReferee referee(level, {4, 0, 4});
    Body body;
    body.radius = random.uniform(0.15, 0.6);
    body.height = random.chance(0.2) ? 2 * body.radius : random.uniform(1.3, 2);
    const Capsule capsule = capsule_of(body);
    CharacterController controller(world, {}, body);
    for (int i = 0; i < 600; ++i) {
      const Vec3 feet{random.uniform(0, 8), random.uniform(0, 2.5), random.uniform(0, 8)};
      const Vec3 motion = random_vector(random, 1.5);
      if (referee.depth(capsule.grown(2 * tolerance), feet - up(2 * tolerance)) > 0) continue;
      const std::optional<SweepHit> hit = controller.first_hit(feet, motion);
      hits += hit ? 1 : 0;
      EXPECT_LE(hit ? hit->share : 1, referee.sweep(capsule.grown(-tolerance), feet + up(tolerance), motion));
      EXPECT_GE(hit ? hit->share : 1, referee.sweep(capsule.grown(tolerance), feet - up(tolerance), motion));
    }
  });
  EXPECT_GT(hits, 200);
}

TEST(Sweep, BlockedHeightsAreWhereTheCapsuleOverlaps) {
  for_each_seed(5, [](Random& random) {
    const Capsule capsule{0.3, 1.8};
    for (int i = 0; i < 500; ++i) {
      const Vec3 a = random_vector(random, 1);
      const Triangle triangle =
          make_triangle(a, i % 4 == 0 ? a + up(1) : random_vector(random, 1), random_vector(random, 1));
      const BlockedHeights blocked = blocked_heights(triangle, capsule, 0.1, -0.2);
      for (int step = 0; step < 50; ++step) {
        const double y = -3.5 + 0.11 * step;
        const double gap = nearest_contact(triangle, capsule, {0.1, y, -0.2}).gap;
        if (std::abs(gap) > 1e-9) {
          ASSERT_EQ(gap<0, y> blocked.low && y < blocked.high);
        }
      }
      if (blocked.any()) {
        EXPECT_NEAR(nearest_contact(triangle, capsule, {0.1, blocked.high, -0.2}).gap, 0, 1e-9);
      }
    }
  });
}

TEST(CharacterController, NeverEndsInsideASolid) {
  for_each_seed(8, {255}, [](Random& random) {
    const Placement placement = Placement::random(random);
    const Level level = cluttered_room(random, 7, 14).build(placement);
    const World world(level);
    const BulletReferee referee(level, placement.offset);
    CharacterController controller(world, {}, {});
    std::optional<BodyState> state;
    while (!state) state = controller.settle(placement({random.uniform(1, 6), 2, random.uniform(1, 6)}));
    Input input;
    for (int tick = 0; tick < 4000; ++tick) {
      if (random.chance(0.05)) input.velocity = random_vector(random, 6);
      input.jump = random.chance(0.02);
      state = controller.step(*state, input);
      ASSERT_TRUE(state->is_alive());
      ASSERT_LT(referee.depth(capsule_of(controller.body()), state->feet), 0.001) << "tick " << tick;
      ASSERT_FALSE(world.inside_solid(state->feet + up(0.9), {}));
    }
  });
}

class OnAFloor : public testing::Test {
 protected:
  CharacterController& controller_in(SceneBuilder scene) {
    world_.emplace(scene.block({-20, -1, -20}, {20, 0, 20}).build());
    return controller_.emplace(*world_, WorldState{}, Body{});
  }

  const BodyState start_ = standing_at({}, 0);

 private:
  std::optional<World> world_;
  std::optional<CharacterController> controller_;
};

TEST_F(OnAFloor, WalksAtItsSpeed) { EXPECT_NEAR(after(controller_in({}), start_, {{100, 0, 0}}, 60).feet.x, 5, 1e-9); }

TEST_F(OnAFloor, JumpFollowsTheParabola) {
  CharacterController& controller = controller_in({});
  BodyState state = controller.step(start_, {{5, 0, 0}, true});
  double apex = 0;
  for (; !state.is_standing(); state = controller.step(state, {{5, 0, 0}})) apex = std::max(apex, state.feet.y);
  EXPECT_NEAR(apex, 1, 0.001);
  EXPECT_NEAR(state.feet.x, 5 * 2 * std::sqrt(2 / 9.8), 5.0 / 60);
}

TEST_F(OnAFloor, SteersInTheAirAtItsAcceleration) {
  CharacterController& controller = controller_in({});
  EXPECT_NEAR(after(controller, controller.step(start_, {{}, true}), {{0, 0, 5}}, 6).velocity.z, 30 * 0.1, 1e-9);
}

TEST_F(OnAFloor, CeilingEndsTheRise) {
  CharacterController& controller = controller_in(SceneBuilder().block({-5, 2, -5}, {5, 3, 5}));
  const BodyState state = after(controller, controller.step(start_, {{}, true}), {}, 2);
  EXPECT_NEAR(state.feet.y, 0.2, 1e-4);
  EXPECT_EQ(state.velocity.y, 0);
}

TEST_F(OnAFloor, SlidesAlongAWall) {
  const BodyState state = after(controller_in(SceneBuilder().block({0.3, 0, -9}, {2, 3, 9})), start_, {{3, 0, 4}}, 60);
  EXPECT_NEAR(state.feet.x, 0, 1e-4);
  EXPECT_NEAR(state.feet.z, 4, 1e-3);
}

// The ramp and the ceiling close on the body, which pushes on for a minute.
TEST_F(OnAFloor, DoesNotCreepIntoACeilingOverARamp) {
  CharacterController& controller =
      controller_in(SceneBuilder().quad({1, 0, -9}, {1, 0, 9}, {5, 2, 9}, {5, 2, -9}).block({-5, 2.2, -9}, {9, 3, 9}));
  for (const double speed : {0.001, 0.5, 5.0}) {
    const BodyState pinched = after(controller, start_, {{5, 0, 0}}, 60);
    EXPECT_NEAR(after(controller, pinched, {{speed, 0, 0}}, 3600).feet.y, 0.4, 1e-4);
  }
}

TEST_F(OnAFloor, StepIsTheHighestLedge) {
  for (const double speed : {0.5, 5.0}) {
    EXPECT_NEAR(
        after(controller_in(SceneBuilder().block({1, 0, -9}, {19, 0.3, 9})), start_, {{speed, 0, 0}}, 180).feet.y, 0.3,
        1e-4);
    EXPECT_NEAR(
        after(controller_in(SceneBuilder().block({1, 0, -9}, {19, 0.305, 9})), start_, {{speed, 0, 0}}, 180).feet.y, 0,
        1e-4);
  }
}

TEST_F(OnAFloor, SlidesDownASteepSlope) {
  CharacterController& controller = controller_in(SceneBuilder().quad({0, 0, -5}, {0, 0, 5}, {3, 5, 5}, {3, 5, -5}));
  const BodyState state = after(controller, {.feet = {2, 4.5, 0}, .ground = 4.5}, {{5, 0, 0}}, 120);
  EXPECT_TRUE(state.is_standing());
  EXPECT_NEAR(state.feet.y, 0, 1e-3);
}

TEST_F(OnAFloor, DiesOfALongDropAndFallsOutPastTheEdge) {
  CharacterController& controller = controller_in({});
  EXPECT_EQ(after(controller, {.feet = up(7.9), .ground = 7.9}, {}, 120).fate, Fate::Alive);
  EXPECT_EQ(after(controller, {.feet = up(8.1), .ground = 8.1}, {}, 120).fate, Fate::Killed);
  EXPECT_EQ(after(controller, start_, {{5, 0, 0}}, 400).fate, Fate::FellOut);
}

}  // namespace
}  // namespace levelproof::test
