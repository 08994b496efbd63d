// The world's queries against plain searches of all triangles, and against many lines of sight.
#include "sim/collision/shadows.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

Vec3 point_in(const Box& box, Random& random) {
  return {random.uniform(box.min.x, box.max.x), random.uniform(box.min.y, box.max.y),
          random.uniform(box.min.z, box.max.z)};
}

TEST(WorldQueries, GatherFindsWhatAPlainSearchDoes) {
  for_each_seed(3, [](Random& random) {
    const World world(cluttered_room(random, 9, 40).build(Placement::random(random)));
    std::vector<const Triangle*> all;
    world.gather(world.bounds().grown(1), {}, all);
    ASSERT_GT(all.size(), 100);
    for (int i = 0; i < 100; ++i) {
      const Vec3 middle = point_in(world.bounds(), random);
      const Box box = Box{middle, middle}.grown(random.uniform(0, 2));
      std::vector<const Triangle*> expected;
      std::ranges::copy_if(all, std::back_inserter(expected),
                           [&](const Triangle* one) { return one->bounds.overlaps(box); });
      std::vector<const Triangle*> found;
      world.gather(box, {}, found);
      EXPECT_EQ(found, expected);
    }
  });
}

TEST(WorldQueries, NoEyeBelowTheLowestSeesTheMarker) {
  int hidden = 0;
  int raised = 0;
  for_each_seed(4, [&](Random& random) {
    const World world(cluttered_room(random, 5, 25).build(Placement::random(random)));
    for (int i = 0; i < 150; ++i) {
      const Vec3 marker = point_in(world.bounds(), random);
      const Vec3 middle = point_in(Box{marker, marker}.grown(1), random);
      const Box eyes = Box{middle, middle}.grown({0.12, 0.8, 0.12});
      const double lowest = lowest_eye_on(world, {}, eyes, marker).value_or(infinity);
      hidden += lowest == infinity ? 1 : 0;
      raised += lowest > eyes.min.y && lowest < infinity ? 1 : 0;
      for (int sample = 0; sample < 200; ++sample) {
        const Vec3 eye = point_in(eyes, random);
        ASSERT_FALSE(eye.y < lowest && sees_marker(world, {}, eye, marker));
      }
    }
  });
  EXPECT_GT(hidden, 20);
  EXPECT_GT(raised, 4);
}

}  // namespace
}  // namespace levelproof::test
