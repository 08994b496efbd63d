// The attempts at a gap must find every jump that a player would call easy.
#include "level/jump.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

// A corridor with a pit, which is crossed by way of platforms. Each gap is at most this share of the widest.
Level corridor_with_gaps(Random& random, const Body& body, double share) {
  const double width = random.uniform(2.5, 5);
  SceneBuilder scene;
  scene.block({0, -6, 0}, {5, 0, width}).spawn({2, 0, width / 2});
  double x = 5;
  double top = 0;
  for (int platform = 0, count = 2 + random.below(2); platform < count; ++platform) {
    const double rise = random.chance(0.5) ? 0 : random.uniform(-share, share) * body.jump_height;
    x += random.uniform(0.4, share) * widest_gap(body, rise);
    top += rise;
    const double length = platform + 1 == count ? 5 : random.uniform(1, 4);
    scene.block({x, top - random.uniform(0.1, 2), 0}, {x + length, top, width});
    x += length;
  }
  scene.room({0, -6, 0}, {x, 9, width}).volume(VolumeKind::Kill, "kill", {5, -6, 0}, {x, -5, width});
  return scene.goal({x - 1, top + 0.5, width / 2}).build(random.chance(0.3) ? Placement{} : Placement::random(random));
}

Profile profile_with(const Body& player) {
  Profile profile;
  profile.player() = player;
  return profile;
}

TEST(Gaps, ThatAreEasyAreCrossedByAWideBodyThatTakesNoSteps) {
  const Body body{.height = 2, .radius = 0.5, .step = 0, .jump_height = 1.03, .max_drop = infinity};
  for_each_seed(6, [&](Random& random) {
    EXPECT_TRUE(passes(audited_check(corridor_with_gaps(random, body, 0.85), profile_with(body))));
  });
}

TEST(Gaps, ThatAreEasyAreCrossedByAnyBody) {
  for_each_seed(8, [](Random& random) {
    const Body body{.radius = random.uniform(0.2, 0.6),
                    .step = random.chance(0.4) ? 0 : random.uniform(0.05, 0.5),
                    .speed = random.uniform(3, 11),
                    .gravity = random.uniform(9, 30),
                    .jump_height = random.uniform(0.5, 1.6),
                    .air_acceleration = random.chance(0.2) ? 0 : random.uniform(2, 30),
                    .shape = random.chance(0.3) ? BodyShape::Box : BodyShape::Capsule};
    EXPECT_TRUE(passes(audited_check(corridor_with_gaps(random, body, 0.85), profile_with(body))))
        << body.radius << " " << body.step << " " << body.speed << " " << body.air_acceleration;
  });
}

}  // namespace
}  // namespace levelproof::test
