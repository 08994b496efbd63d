#include <numeric>
#include <queue>

#include "scenarios/balance/viewpoints.h"
#include "sim/visibility/visibility_graph.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

std::vector<Vec3> points_in(Random& random, double size, int count) {
  std::vector<Vec3> points(count);
  for (Vec3& point : points) point = {random.uniform(0, size), random.uniform(0.2, 1.2), random.uniform(0, size)};
  return points;
}

std::vector<int> plain_hops(const VisibilityGraph& graph, int start) {
  std::vector<int> hops(graph.size(), -1);
  hops[start] = 0;
  for (std::queue<int> queue({start}); !queue.empty(); queue.pop()) {
    for (int next = 0; next < graph.size(); ++next) {
      if (hops[next] >= 0 || !graph.sees(queue.front(), next)) continue;
      hops[next] = hops[queue.front()] + 1;
      queue.push(next);
    }
  }
  std::erase_if(hops, [](int count) { return count <= 0; });
  return hops;
}

Vantage vantage_at(const Level& level, const Vec3& eye) {
  return measure_viewpoints(Sightlines(level, {}), {eye}, {}, 1).points.front();
}

TEST(VisibilityGraph, HoldsWhatOneRayForEachPairSays) {
  for_each_seed(3, [](Random& random) {
    const Level level = cluttered_room(random, 20, 40).build();
    const std::vector<Vec3> eyes = points_in(random, 20, 100 + random.below(100));
    const VisibilityGraph graph(Sightlines(level, {}), eyes, 2);
    const World world(level);
    int wrong = 0;
    for (int a = 0; a < graph.size(); ++a) {
      for (int b = 0; b < graph.size(); ++b)
        wrong += graph.sees(a, b) == (a != b && world.in_sight(eyes[a], eyes[b], {})) ? 0 : 1;
    }
    EXPECT_LE(wrong, 2) << "one pair may graze an edge";
  });
}

TEST(VisibilityGraph, DepthsAreThoseOfAPlainBreadthFirstSearch) {
  for_each_seed(6, [](Random& random) {
    const Level level = cluttered_room(random, 20, random.below(300)).build();
    const VisibilityGraph graph(Sightlines(level, {}),
                                points_in(random, 20, 64 * (1 + random.below(3)) + random.below(2)), 1);
    for (int point = 0; point < graph.size(); ++point) {
      const std::vector<int> hops = plain_hops(graph, point);
      const Depths depths = graph.depths_from(point);
      ASSERT_EQ(depths.others, std::ssize(hops));
      ASSERT_EQ(depths.total, std::accumulate(hops.begin(), hops.end(), 0));
    }
  });
}

TEST(Vantage, AnEmptyRoomIsItsOwnIsovist) {
  for_each_seed(4, [](Random& random) {
    const Placement place = Placement::random(random);
    const Vantage vantage = vantage_at(SceneBuilder().room({0, 0, 0}, {20, 3, 10}).build(place), place({4, 1.6, 3}));
    EXPECT_NEAR(vantage.isovist_area, 200, 1);
    EXPECT_NEAR(vantage.longest_sightline, std::hypot(16, 7), 0.5);
    EXPECT_NEAR(vantage.compactness, 4 * std::numbers::pi * 200 / square(60), 0.02);
  });
}

TEST(Vantage, ACrateCoversOnlyACrouchingBodyAndOnlyFromItsSide) {
  const Level level = SceneBuilder().room({0, 0, 0}, {20, 3, 20}).block({11, 0, 9.5}, {12, 1.2, 10.5}).build();
  const Vantage vantage = vantage_at(level, {10, 1.656, 10});
  // The crate spans 26.6 degrees to either side of +x.
  EXPECT_EQ(vantage.cover, 0b1000'0000'0000'0011);
  EXPECT_EQ(vantage.high_cover, 0);
}

// Five points, of which each sees only its neighbours.
TEST(Vantage, IntegrationFollowsTheFormula) {
  SceneBuilder scene;
  scene.quad({2, 0, -5}, {2, 0, 3}, {2, 3, 3}, {2, 3, -5}).quad({6, 0, -5}, {6, 0, 3}, {6, 3, 3}, {6, 3, -5});
  scene.quad({4, 0, 1}, {4, 0, 9}, {4, 3, 9}, {4, 3, 1});
  const Level level = scene.build();
  const std::vector<Vec3> eyes{{0, 1, 0}, {2, 1, 4}, {4, 1, 0}, {6, 1, 4}, {8, 1, 0}};
  const Vantage end = measure_viewpoints(Sightlines(level, {}), eyes, {}, 1).points.front();
  EXPECT_EQ(end.mean_depth, 2.5);
  // RA is 1 at the end of a chain, and Hillier and Hanson's table gives D = 0.352 for five.
  EXPECT_NEAR(end.integration.value_or(0), 0.352, 0.001);
}

}  // namespace
}  // namespace levelproof::test
