// The city generator, and its levels under the checks.
#include <set>

#include "formats/export.h"
#include "generators/city/genome.h"
#include "reports/text/terminal.h"
#include "tests/support/checking.h"
#include "tests/support/dungeons.h"

namespace levelproof::test {
namespace {

using testing::IsEmpty;

GeneratorRequest city_request(Random& random, std::map<std::string, std::string> rules = {}) {
  return {"city", std::to_string(random.next()), Rules(std::move(rules))};
}

Box bounds_of_category(const Level& level, std::string_view category) {
  Box bounds;
  for (const Mesh& mesh : level.meshes) {
    if (mesh.category == category) bounds.add(bounds_of(mesh.shape));
  }
  return bounds;
}

TEST(City, IsHalfAKilometreOfTwelveKindsOfBuildingForTwoTeams) {
  Random random(1);
  const Level level = level_of(city_request(random));
  EXPECT_EQ(bounds_of_category(level, "floor"), (Box{{-256, 0, -256}, {256, 0, 256}}));
  std::set<std::string> prefabs;
  for (const Mesh& mesh : level.meshes) {
    if (mesh.name.starts_with("building_")) prefabs.insert(mesh.name.substr(0, mesh.name.rfind('_')));
  }
  EXPECT_EQ(prefabs.size(), 12U);
  std::map<std::pair<MarkerKind, std::string>, int> counts;
  for (const Marker& marker : level.markers) {
    ++counts[{marker.kind, marker.team}];
    EXPECT_EQ(marker.kind == MarkerKind::Item, marker.value > 0 && !marker.item_kind.empty()) << marker.name;
    EXPECT_TRUE(marker.team.empty() || (marker.team == "red") == (marker.position.x < 0)) << marker.name;
  }
  EXPECT_EQ(counts, (decltype(counts){{{MarkerKind::Spawn, "red"}, 4},
                                      {{MarkerKind::Spawn, "blue"}, 4},
                                      {{MarkerKind::Goal, "red"}, 1},
                                      {{MarkerKind::Goal, "blue"}, 1},
                                      {{MarkerKind::Item, ""}, 12}}));
}

TEST(City, FollowsItsRules) {
  for_each_seed(3, [](Random& random) {
    const int size = 150 + random.below(200);
    const Level bare = level_of(city_request(
        random,
        {{"size", std::to_string(size)}, {"relief", "3"}, {"spawns", "7"}, {"buildings", "0"}, {"props", "0"}}));
    const Vec3 ground = bounds_of_category(bare, "floor").size();
    EXPECT_EQ(horizontal(ground), (Vec3{1.0 * size, 0, 1.0 * size}));
    EXPECT_TRUE(ground.y >= 1 && ground.y <= 3) << ground.y;
    EXPECT_EQ(std::ranges::count(bare.markers, MarkerKind::Spawn, &Marker::kind), 14);
    EXPECT_TRUE(bounds_of_category(bare, "building").empty());
    EXPECT_TRUE(bounds_of_category(bare, "prop").empty());
  });
}

TEST(City, ComesFromItsGenomeAlone) {
  Random random(1);
  const std::string genome = city::Genome::drawn(6, random).text();
  const auto solids_of = [&](std::map<std::string, std::string> rules) {
    rules["size"] = "150";
    return export_obj(level_of(city_request(random, rules)));
  };
  EXPECT_TRUE(solids_of({{"genome", genome}}) == solids_of({{"genome", genome}}));
  EXPECT_FALSE(solids_of({}) == solids_of({}));
  EXPECT_THROW(solids_of({{"genome", genome + "000"}}), InputError);
  EXPECT_THROW(solids_of({{"genome", "x" + genome.substr(1)}}), InputError);
}

TEST(City, WithMirrorSymmetryIsItsOwnImage) {
  for_each_seed(4, [](Random& random) {
    const Level level = level_of(city_request(random, {{"size", std::to_string(100 + random.below(150))},
                                                       {"symmetry", "mirror"},
                                                       {"interiors", "0.5"},
                                                       {"relief", "4"}}));
    // The ground's faces are merged from the west, and the border's sides overlap in turn.
    std::multiset<std::array<double, 3>> points;
    std::multiset<std::array<double, 3>> images;
    const auto add = [&](const Vec3& point) {
      points.insert({point.x, point.y, point.z});
      images.insert({-point.x, point.y, point.z});
    };
    for (const Mesh& mesh : level.meshes) {
      if (mesh.category != "floor" && !mesh.name.ends_with("border")) std::ranges::for_each(mesh.shape.vertices, add);
    }
    for (const Marker& marker : level.markers) add(marker.position);
    EXPECT_GT(points.size(), 100U);
    EXPECT_TRUE(points == images);
  });
}

TEST(City, IsSoundWithAnyOptions) {
  for_each_seed(4, [](Random& random) {
    const Level level = level_of(city_request(random, {{"size", std::to_string(100 + random.below(60))},
                                                       {"interiors", std::to_string(random.below(3) / 2.0)},
                                                       {"relief", std::to_string(5 * random.below(2))},
                                                       {"symmetry", random.chance(0.25) ? "mirror" : "none"}}));
    const Report report = audited_check(level);
    EXPECT_TRUE(passes(report));
    EXPECT_THAT(report.findings, IsEmpty()) << terminal_summary(report);
    const Report flaws = check(level, {}, {.only = {"geometry"}});
    EXPECT_THAT(flaws.findings, IsEmpty()) << terminal_summary(flaws);
  });
}

TEST(City, InteriorsAddGroundToWalkOn) {
  const auto area_with = [](const std::string& interiors) {
    const GeneratorRequest order{"city", "1", Rules({{"size", "100"}, {"buildings", "1"}, {"interiors", interiors}})};
    return check(level_of(order), {}, {.only = {"reach"}}).metrics.at("reach.area_m2");
  };
  EXPECT_GT(area_with("1"), area_with("0") + 300);
}

}  // namespace
}  // namespace levelproof::test
