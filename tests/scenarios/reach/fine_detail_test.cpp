// A mesh that is cut into tiny triangles has the same shape, so the body and the verdict must not notice.
#include <gmock/gmock.h>

#include "agents/character/controller.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

// Adds the parallelogram as pieces of about this size.
void add_cut_face(SceneBuilder& scene, const Vec3& corner, const Vec3& along, const Vec3& across, double piece) {
  scene.quad(corner, corner + along, corner + along + across, corner + across);
  const auto columns = static_cast<std::uint32_t>(std::ceil(length(along) / piece));
  const auto rows = static_cast<std::uint32_t>(std::ceil(length(across) / piece));
  Shape& shape = scene.level().meshes.back().shape = {};
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      const auto last = static_cast<std::uint32_t>(shape.vertices.size());
      shape.vertices.push_back(corner + along * (1.0 * column / columns) + across * (1.0 * row / rows));
      if (row == 0 || column == 0) continue;
      shape.triangles.push_back({last - columns - 2, last - columns - 1, last});
      shape.triangles.push_back({last - columns - 2, last, last - 1});
    }
  }
}

// A floor with a step, a ramp and a wall on it.
Level yard(double piece) {
  SceneBuilder scene;
  add_cut_face(scene, {0, 0, 0}, {0, 0, 2}, {2, 0, 0}, piece);
  add_cut_face(scene, {1.5, 0, 0}, {0, 0, 2}, {0, 0.25, 0}, piece);
  add_cut_face(scene, {1.5, 0.25, 0}, {0, 0, 2}, {1, 0.5, 0}, piece);
  add_cut_face(scene, {0, 0, 0}, {2.5, 0, 0}, {0, 2, 0}, piece);
  return scene.build();
}

// Seams are contacts too, so about one step in 10,000 goes another way.
TEST(FineDetail, ChangesHardlyAStepOfTheBody) {
  int steps = 0;
  int changed = 0;
  const World plain(yard(10));
  const World fine(yard(0.02));
  for_each_seed(4, [&](Random& random) {
    const Body body{.shape = random.chance(0.5) ? BodyShape::Box : BodyShape::Capsule};
    CharacterController reference(plain, {}, body);
    CharacterController controller(fine, {}, body);
    BodyState state = reference.settle({1, 0, 1}).value();
    for (int tick = 0; tick < 200; ++tick) {
      const Vec3 aim{random.uniform(0.3, 2.6), 0, random.uniform(-1, 1.7)};
      const Input input{normalized(horizontal(aim - state.feet)) * body.speed, random.chance(0.02)};
      const BodyState next = controller.step(state, input);
      state = reference.step(state, input);
      ++steps;
      changed += distance(next.feet, state.feet) > 2e-3 ? 1 : 0;
    }
    EXPECT_GT(controller.dense_work(), 0);
  });
  EXPECT_LE(changed, steps / 1000);
}

// The spawn and the goal are on a floor, beside a pit whose walls are cut finely.
SceneBuilder fine_pit(double depth) {
  SceneBuilder scene;
  scene.room({0, -depth, 0}, {4, 4, 1.5}).quad({0, 0, 0}, {0, 0, 1.5}, {2.5, 0, 1.5}, {2.5, 0, 0});
  add_cut_face(scene, {2.5, -depth, 0}, {0, depth, 0}, {0, 0, 1.5}, 0.005);
  return scene.spawn({0.5, 0, 0.75}).goal({1.5, 0.5, 0.75});
}

TEST(FineDetail, DecidesAPitThatIsDearToDecide) {
  EXPECT_TRUE(passes(check(fine_pit(1.05).build(), {}, {.only = {"reach"}})));
  EXPECT_TRUE(fails_by(check(fine_pit(1.12).build(), {}, {.only = {"reach"}}), "trap", CauseKind::TooHigh, 1.12));
}

}  // namespace
}  // namespace levelproof::test
