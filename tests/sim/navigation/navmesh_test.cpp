// A navmesh that is baked bit by bit, and the look at Recast's voxels, answer as a whole bake does.
#include "sim/navigation/navmesh.h"

#include <gmock/gmock.h>

#include "tests/support/checking.h"
#include "tests/support/scene_builder.h"

namespace levelproof::test {
namespace {

using enum NavmeshPath::Outcome;

// With these cells a tile is 12.8 m wide.
constexpr double fine_cell_m = 0.1;

TEST(BakedNavmesh, FindsAWayThatLeadsFarFromBothEnds) {
  for (const double wall_end : {55.0, 60.0}) {
    const World world(SceneBuilder().room({0, 0, 0}, {30, 3, 60}).block({14, 0, 0}, {15, 3, wall_end}).build());
    Navmesh navmesh(world, {}, {}, fine_cell_m, {}, 1);
    EXPECT_EQ(navmesh.find_path({12, 0, 2}, {17, 0, 2}).outcome, wall_end < 60 ? Found : Disconnected);
    EXPECT_EQ(navmesh.find_path({12, 0, 2}, {17, 20, 2}).outcome, NoEnd);
  }
}

TEST(BakedNavmesh, FindsAClosetShutInALevelOfMoreTilesThanItHolds) {
  const World world(SceneBuilder()
                        .room({0, 0, 0}, {400, 3, 400})
                        .block({390, 0, 390}, {391, 3, 400})
                        .block({390, 0, 390}, {400, 3, 391})
                        .build());
  EXPECT_EQ(Navmesh(world, {}, {}, fine_cell_m, {}, 1).find_path({5, 0, 5}, {395, 0, 395}).outcome, Disconnected);
}

// Two lanes lie side by side. They meet only at the top of a long ramp, where a low roof may shut the way.
TEST(BakedNavmesh, FollowsAWayThatLeadsFarAboveBothEnds) {
  for (const double headroom : {3.0, 1.0}) {
    SceneBuilder scene;
    for (const double z : {0.0, 5.0}) scene.quad({0, 0, z}, {0, 0, z + 3}, {120, 60, z + 3}, {120, 60, z});
    scene.block({120, 59, 0}, {124, 60, 8}).block({119, 60 + headroom, 3.5}, {125, 64, 4.5});
    const World world(scene.build());
    Navmesh navmesh(world, {}, {}, fine_cell_m, {}, 1);
    EXPECT_EQ(navmesh.find_path({2, 1, 1.5}, {2, 1, 6.5}).outcome, headroom > 2 ? Found : Disconnected);
    EXPECT_EQ(navmesh.find_path({2, 1, 1.5}, {100, 50, 1.5}).outcome, Found);
  }
}

TEST(BakedNavmesh, FindsEachStoreyOfATowerShutOffFromTheOthers) {
  SceneBuilder scene;
  for (int storey = 0; storey < 40; ++storey) scene.block({0, 3.0 * storey - 0.2, 0}, {5, 3.0 * storey, 5});
  const World world(scene.build());
  Navmesh navmesh(world, {}, {}, fine_cell_m, {}, 1);
  for (const double y : {0.0, 117.0, 60.0}) {
    EXPECT_EQ(navmesh.find_path({1, y, 1}, {4, y, 4}).outcome, Found);
    EXPECT_EQ(navmesh.find_path({1, y, 1}, {4, 90, 4}).outcome, Disconnected);
  }
}

TEST(BakedNavmesh, JoinsWhatItsVoxelsSurelyJoin) {
  int sure = 0;
  for_each_seed(4, [&](Random& random) {
    const World world(cluttered_room(random, 20, 60).build());
    Navmesh whole(world, {}, {}, 0.3, {world.bounds().centre()}, 1);
    for (int i = 0; i < 50; ++i) {
      const Vec3 from{random.uniform(1, 19), 0, random.uniform(1, 19)};
      const Vec3 to{random.uniform(1, 19), 0, random.uniform(1, 19)};
      std::vector<Vec3> walk;
      for (int tick = 0; tick <= 100; ++tick) walk.push_back(lerp(from, to, tick / 100.0));
      if (!surely_bakes_a_way(world, {}, {}, 0.3, walk)) continue;
      ++sure;
      EXPECT_EQ(whole.find_path(from, to).outcome, Found);
    }
  });
  EXPECT_GT(sure, 20);
}

}  // namespace
}  // namespace levelproof::test
