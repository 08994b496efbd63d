// Baked light against closed forms, and the `lighting` check on faults and their twins.
#include <set>

#include "level/mesh/polygon.h"
#include "scenarios/lighting/lightmaps.h"
#include "scenarios/shared/workspace.h"
#include "sim/lightmap/bake.h"
#include "tests/support/checking.h"
#include "tests/support/dungeons.h"

namespace levelproof::test {
namespace {

using lightmap::Chart;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Bake {
  Bake(const Level& of, const Profile& profile = {}, int threads = 0) : level(of), shadows(of) {
    Workspace workspace(level, profile, threads);
    layout = lightmap_layout_of(workspace, shadows);
    baked = lightmap::bake(level, layout, shadows, profile.lighting, workspace.threads());
  }

  // Filtered as a GPU would.
  [[nodiscard]] double lx_at(const Chart& chart, const Vec3& point) const {
    const lightmap::TexelPoint at = chart.texel_of(point);
    const int x = std::min(static_cast<int>(at.x), chart.width - 2);
    const int y = std::min(static_cast<int>(at.y), chart.height - 2);
    const auto texel = [&](int right, int down) {
      const int index = (chart.y + y + down) * layout.atlases[chart.atlas].width + chart.x + x + right;
      return lightmap::brightness_of(baked.atlases[chart.atlas][index]);
    };
    return std::lerp(std::lerp(texel(0, 0), texel(1, 0), at.x - x), std::lerp(texel(0, 1), texel(1, 1), at.x - x),
                     at.y - y);
  }
  [[nodiscard]] double lx_at(int mesh, const Vec3& point) const {
    return lx_at(layout.charts[layout.chart_of[mesh][0]], point);
  }

  const Level& level;
  lightmap::Shadows shadows;
  lightmap::Layout layout;
  lightmap::Baked baked;
};

lightmap::Layout layout_of(const Level& level, const Profile& profile = {}) {
  Workspace workspace(level, profile, 0);
  return lightmap_layout_of(workspace, lightmap::Shadows(level));
}

SceneBuilder& add_floor(SceneBuilder& scene, double x0, double z0, double x1, double z1) {
  return scene.quad({x0, 0, z0}, {x0, 0, z1}, {x1, 0, z1}, {x1, 0, z0});
}

SceneBuilder plane() {
  SceneBuilder scene;
  return add_floor(scene, -6, -6, 6, 6);
}

Level lit(const SceneBuilder& scene, std::vector<Light> lights, const Placement& placement = {}) {
  Level level = scene.build(placement);
  for (Light& light : lights) light.position = placement(light.position);
  level.lights = std::move(lights);
  return level;
}

Report lighting_of(const Level& level, const Profile& profile = {}) {
  return check(level, profile, {.only = {"lighting"}});
}

std::vector<std::string> warnings_of(const Report& report) { return codes_of(report, Severity::Warning); }

double density_of(const Chart& chart) { return (chart.width - 1) / length(chart.along); }

TEST(Bake, PointLightOverAPlaneIsWithinTwoPercent) {
  for_each_seed(4, [](Random& random) {
    const Placement placement = Placement::random(random);
    const Vec3 lamp{random.uniform(-2, 2), random.uniform(1, 4), random.uniform(-2, 2)};
    const Level level = lit(plane(), {{.position = lamp, .intensity = 40}}, placement);
    const Bake bake(level);
    double worst = 0;
    for (int i = 0; i < 2000; ++i) {
      const Vec3 point{random.uniform(-6, 6), 0, random.uniform(-6, 6)};
      const double truth = 40 * lamp.y / std::pow(distance(point, lamp), 3);
      worst = std::max(worst, std::abs(bake.lx_at(0, placement(point)) / truth - 1));
    }
    EXPECT_LT(worst, 0.02);
  });
}

TEST(Bake, RangesConesAndSunsFollowGltf) {
  const Level ranged = lit(plane(), {{.position = up(2), .intensity = 40, .range = 4}});
  EXPECT_NEAR(Bake(ranged).lx_at(0, {}), 10 * (1 - 1.0 / 16), 0.05);
  EXPECT_EQ(Bake(ranged).lx_at(0, {4, 0, 0}), 0);

  const Level spot =
      lit(plane(), {{.kind = LightKind::Spot, .position = up(4), .intensity = 32, .inner_cone = 20, .outer_cone = 30}});
  EXPECT_NEAR(Bake(spot).lx_at(0, {1, 0, 0}), 32 * 4 / std::pow(17, 1.5), 0.01);
  EXPECT_EQ(Bake(spot).lx_at(0, {2.6, 0, 0}), 0);

  const Level sun = lit(plane(), {{.kind = LightKind::Directional, .direction = {0.6, -0.8, 0}, .intensity = 100}});
  EXPECT_NEAR(Bake(sun).lx_at(0, {3, 0, -5}), 80, 1e-6);
}

TEST(Bake, AShadowEndsWhereSimilarTrianglesSay) {
  SceneBuilder scene = plane();
  scene.block({-1, 1.99, -1}, {1, 2, 1});
  Level level = lit(scene, {{.position = up(4), .intensity = 40}});
  EXPECT_EQ(Bake(level).lx_at(0, {1.8, 0, 0}), 0);
  EXPECT_NEAR(Bake(level).lx_at(0, {2.2, 0, 0}), 160 / std::pow(16 + square(2.2), 1.5), 0.01);
  level.meshes[1].lod = 1;
  EXPECT_NEAR(Bake(level).lx_at(0, {}), 2.5, 0.01);
}

TEST(Bake, ABulbDoesNotPutOutItsLight) {
  SceneBuilder scene = plane();
  scene.block({-0.1, 1.9, -0.1}, {0.1, 2.1, 0.1});
  const Level level = lit(scene, {{.position = up(2), .intensity = 40}});
  EXPECT_NEAR(Bake(level).lx_at(0, {}), 10, 0.05);
}

TEST(Bake, AWallHidesHalfTheSkyAtItsFootAndTheMeshIsFineOnlyThere) {
  SceneBuilder scene = plane();
  scene.quad({6, 0, -6}, {6, 0, 6}, {6, 3, 6}, {6, 3, -6});
  const Level level = lit(scene, {{.intensity = 0}});
  Profile profile;
  profile.lighting.ambient = 1;
  profile.lighting.occlusion_strength = 1;
  const Bake bake(level, profile);
  EXPECT_NEAR(bake.lx_at(0, {6, 0, 0}), 0.5, 0.04);
  EXPECT_GT(bake.lx_at(0, {5.75, 0, 0}), bake.lx_at(0, {5.9, 0, 0}));
  EXPECT_NEAR(bake.lx_at(0, {5.2, 0, 0}), 1, 1e-9);
  EXPECT_GT(bake.baked.bake_triangles, 2 * 12 * 8);
  EXPECT_LT(bake.baked.bake_triangles, 0.25 * 2 * (12 * 12 + 12 * 3) * 64);
}

TEST(Bake, TheFloorInsideAWallNeitherDarkensNorLightsWhatIsBesideIt) {
  SceneBuilder scene = plane();
  scene.block({0.03, -0.5, -7}, {0.23, 3, 7});
  const Level level = lit(scene, {{.position = {-2, 2, 0}, .intensity = 40}});
  Profile profile;
  profile.lighting.occlusion_strength = 0;
  scene.level().meshes.pop_back();
  scene.block({0.03, -0.5, -7}, {0.53, 3, 7});
  const Level thick = lit(scene, level.lights);
  EXPECT_EQ(Bake(level, profile).lx_at(0, {0.235, 0, 0}), 0);
  EXPECT_NEAR(Bake(thick, profile).lx_at(0, {0.029, 0, 0}), 80 / std::pow(4 + square(2.029), 1.5), 0.1);
}

TEST(Bake, ChartsOfUnlikeDensityAgreeWhereAShadowCrossesTheirSeam) {
  SceneBuilder scene;
  add_floor(scene, -6, -6, 0, 6);
  add_floor(scene, 0, -4.1, 6, 5.3);
  scene.block({-1, 1.9, -0.77}, {1, 2, 0.63});
  scene.level().meshes[1].name = "coarse";
  const Level level = lit(scene, {{.position = up(4), .intensity = 40}});
  Profile profile;
  profile.lighting.scales["coarse"] = 0.37;
  const Bake bake(level, profile);
  double worst = 0;
  for (int i = -400; i <= 500; ++i)
    worst = std::max(worst, std::abs(bake.lx_at(0, {0, 0, i * 0.01}) - bake.lx_at(1, {0, 0, i * 0.01})));
  // The shadow's own edge is a step of 2 lx.
  EXPECT_LT(worst, 0.15);
}

TEST(Bake, IsTheSameOnAnyNumberOfThreads) {
  Random random(1);
  const Level level = level_of(dungeon_request(random, {{"rooms", "6"}}));
  Profile profile;
  profile.lighting.texel_density = 3;
  EXPECT_TRUE(Bake(level, profile, 1).baked.atlases == Bake(level, profile, 3).baked.atlases);
}

TEST(LightmapLayout, DensityFollowsTheSettingsAndTheDistanceFromPlay) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {10, 3, 10}).spawn({1, 0, 1}).goal({9, 0, 9});
  const int hidden = static_cast<int>(scene.level().meshes.size());
  add_floor(scene, 20, 0, 30, 10);
  scene.level().meshes[hidden].name = "yard";
  scene.level().meshes[hidden].category = "lawn";
  const Level level = lit(scene, {{.position = {5, 2, 5}}});
  const auto density = [&](int mesh, const std::vector<std::string>& settings) {
    const lightmap::Layout layout = layout_of(level, load_profile({}, settings));
    return density_of(layout.charts[layout.chart_of[mesh][0]]);
  };
  EXPECT_NEAR(density(0, {}), 8, 0.1);
  EXPECT_NEAR(density(hidden, {}), 2, 0.1);
  EXPECT_NEAR(density(hidden, {"lighting.scales.yard=2", "lighting.scales.lawn=3"}), 12, 0.1);
  EXPECT_NEAR(density(0, {"lighting.atlas_size=41"}), 4, 0.1);
}

TEST(LightmapLayout, ARoomsScaleChangesThatRoomAlone) {
  Random random(2);
  const Level level = level_of(dungeon_request(random, {{"rooms", "6"}}));
  const lightmap::Layout plain = layout_of(level);
  const lightmap::Layout scaled = layout_of(level, load_profile({}, {"lighting.scales.room_2=2"}));
  int doubled = 0;
  for (std::size_t i = 0; i < plain.charts.size(); ++i) {
    if (plain.charts[i].width < 20) continue;
    const bool is_scaled = level.room_graph->rooms[plain.charts[i].room].name == "room_2";
    EXPECT_NEAR(density_of(scaled.charts[i]) / density_of(plain.charts[i]), is_scaled ? 2 : 1, 0.1);
    doubled += is_scaled ? 1 : 0;
  }
  EXPECT_GT(doubled, 3);
}

TEST(LightmapLayout, AtlasesAreFullAndNeighboursShareThem) {
  for_each_seed(2, [](Random& random) {
    const Level level = level_of(dungeon_request(random));
    const lightmap::Layout layout = layout_of(level, load_profile({}, {"lighting.atlas_size=512"}));
    ASSERT_GT(layout.atlases.size(), 2U);
    std::set<std::array<int, 3>> taken;
    std::map<int, int> atlas_of_room;
    double texels = 0;
    for (const Chart& chart : layout.charts) {
      ASSERT_LE(chart.x + chart.width, layout.atlases[chart.atlas].width);
      ASSERT_LE(chart.y + chart.height, layout.atlases[chart.atlas].height);
      for (int i = 0; i < chart.width * chart.height; ++i)
        taken.insert({chart.atlas, chart.x + i % chart.width, chart.y + i / chart.width});
      texels += chart.width * chart.height;
      atlas_of_room.try_emplace(chart.room, chart.atlas);
    }
    EXPECT_EQ(static_cast<double>(taken.size()), texels) << "charts overlap";
    EXPECT_GE(texels / layout.texels(), 0.75);
    const std::vector<Portal>& portals = level.room_graph->portals;
    const auto shared = std::ranges::count_if(portals, [&](const Portal& portal) {
      return atlas_of_room[portal.rooms[0]] == atlas_of_room[portal.rooms[1]];
    });
    EXPECT_GT(static_cast<double>(shared), 0.7 * static_cast<double>(portals.size()));
  });
}

TEST(Lighting, ALevelWithNoLightsIsNotChecked) {
  const Level level = plane().spawn({}).goal({3, 0, 3}).build();
  EXPECT_EQ(lighting_of(level).checks.at("lighting"), Verdict::NotChecked);
  const Profile profile;
  Workspace workspace(level, profile, 1);
  EXPECT_FALSE(lightmap_bytes_of(workspace));
}

TEST(Lighting, MemoryIsFourBytesATexel) {
  const Level level = lit(plane(), {{.position = up(2)}});
  const Profile profile;
  Workspace workspace(level, profile, 1);
  // 12 m at 8 texels a metre is 97 texels with both edges, and 100 in blocks of 4.
  EXPECT_EQ(lightmap_bytes_of(workspace), 100 * 100 * 4);
}

TEST(Lighting, BadSettingsAreRefusedAndIdleOnesNoted) {
  for (const char* setup :
       {"lighting.texel_density=0", "lighting.atlas_size=100.5", "lighting.scales.wall=0", "lighting.drak=1"})
    EXPECT_THROW(static_cast<void>(load_profile({}, {setup})), InputError) << setup;
  const Report report = lighting_of(lit(plane(), {{.position = up(2)}}), load_profile({}, {"lighting.scales.flor=2"}));
  EXPECT_THAT(report.notes, testing::Contains(HasSubstr("lighting.scales.flor names no")));
}

TEST(Lighting, ACorridorIsDarkWhereItsLampsAreMissing) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    SceneBuilder scene;
    scene.room({0, 0, 0}, {40, 3, 2}).spawn({1, 0, 1}).goal({39, 0, 1});
    const auto lamp = [](double x) { return Light{.position = {x, 2.5, 1}, .intensity = 15, .range = 6}; };
    const Level fault = lit(scene, {lamp(0.5), lamp(10), lamp(30), lamp(39.5)}, placement);
    const Report report = lighting_of(fault);
    ASSERT_THAT(warnings_of(report), ElementsAre("dark-route"));
    EXPECT_LT(distance(report.findings[0].position, placement({20, 0, 1})), 1.5);
    EXPECT_THAT(report.findings[0].message, testing::ContainsRegex("goes [78]\\.. m"));
    EXPECT_EQ(report.verdict, Verdict::Pass);
    EXPECT_THAT(lighting_of(lit(scene, {lamp(0.5), lamp(10), lamp(20), lamp(30), lamp(39.5)}, placement)).findings,
                IsEmpty());
    EXPECT_THAT(lighting_of(fault, load_profile({}, {"lighting.ambient=1"})).findings, IsEmpty());
  });
}

// Two rooms with a doorway at one end of the wall between them, and a slit of this width at z = 7.
Report two_rooms(double slit, const Placement& placement) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {16, 3, 10}).spawn({2, 0, 5}).goal({14, 0, 5});
  scene.wall_with_door(8.1, 0.2, 7, 3, 2, 1.2, 2.2).block({8, 0, 7 + slit}, {8.2, 3, 10});
  return lighting_of(lit(scene, {{.name = "lamp", .position = {4, 2, 7.01}, .intensity = 60}}, placement),
                     load_profile({}, {"lighting.ambient=1"}));
}

TEST(Lighting, ASlitLeaksButADoorwayDoesNot) {
  for_each_seed(4, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double slit = random.uniform(0.02, 0.12);
    const Report report = two_rooms(slit, placement);
    ASSERT_THAT(warnings_of(report), ElementsAre("light-leak"));
    const Finding& leak = report.findings[0];
    EXPECT_EQ(leak.subject, "lamp");
    EXPECT_LT(horizontal_distance(leak.position, placement({8.1, 0, 7 + slit / 2})), 0.2);
    EXPECT_NEAR(std::stod(leak.message.substr(leak.message.find("crack ") + 6)), slit, 0.015);
    EXPECT_THAT(two_rooms(0, placement).findings, IsEmpty());
    EXPECT_THAT(two_rooms(0.45, placement).findings, IsEmpty());
  });
}

TEST(Lighting, ASliverThroughAWindowSeenAslantIsNoLeak) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {16, 3, 10}).spawn({2, 0, 5}).goal({14, 0, 5});
  scene.wall_with_door(8.2, 0.4, 7, 3, 2, 1.2, 2.2).block({8, 0, 7.45}, {8.4, 3, 10});
  for (const double z : {4.0, 4.5, 5.0, 5.5}) {
    const Level level = lit(scene, {{.position = {5, 2, z}, .intensity = 60}});
    EXPECT_THAT(lighting_of(level, load_profile({}, {"lighting.ambient=1"})).findings, IsEmpty()) << z;
  }
}

TEST(Lighting, SunLeaksThroughAGapInTheRoof) {
  const auto hut = [](double gap) {
    SceneBuilder scene;
    scene.block({0, -1, 0}, {8, 0, 8}).block({-1, -1, -1}, {0, 3, 9}).block({8, -1, -1}, {9, 3, 9});
    scene.block({0, -1, -1}, {8, 3, 0}).block({0, -1, 8}, {8, 3, 9}).spawn({1, 0, 1}).goal({7, 0, 7});
    scene.block({-1, 3, -1}, {4, 3.1, 9}).block({4 + gap, 3, -1}, {9, 3.1, 9});
    const Light sun{.kind = LightKind::Directional, .direction = normalized({0.1, -1, 0.2}), .intensity = 1000};
    return lighting_of(lit(scene, {sun}), load_profile({}, {"lighting.ambient=1"}));
  };
  const Report report = hut(0.05);
  ASSERT_THAT(warnings_of(report), ElementsAre("light-leak"));
  EXPECT_NEAR(report.findings[0].position.x, 4.025, 0.03);
  EXPECT_THAT(hut(0).findings, IsEmpty());
}

TEST(Lighting, DungeonsAreCleanWithStoredOrInferredRooms) {
  for_each_seed(3, [](Random& random) {
    Level level = level_of(dungeon_request(random));
    const Report report = lighting_of(level);
    EXPECT_THAT(warnings_of(report), IsEmpty());
    EXPECT_GE(report.metrics.at("lighting.atlas_fill_percent"), 75);
    EXPECT_LE(report.metrics.at("lighting.atlases_per_view_worst"), 2);
    level.room_graph.reset();
    level.volumes.clear();
    for (Mesh& mesh : level.meshes) mesh.room = -1;
    EXPECT_THAT(warnings_of(lighting_of(level)), IsEmpty());
  });
}

TEST(Lighting, ADungeonIsDarkWhereItsTorchesAreOut) {
  for_each_seed(3, [](Random& random) {
    Level level = level_of(dungeon_request(random));
    const Vec3 middle = mean_of(level.room_graph->rooms[3].outline);
    std::erase_if(level.lights, [&](const Light& light) { return distance(light.position, middle) < 16; });
    const Report report = lighting_of(level);
    ASSERT_THAT(warnings_of(report), testing::Contains("dark-route"));
    for (const Finding& finding : report.findings) EXPECT_LT(distance(finding.position, middle), 22) << finding.message;
  });
}

}  // namespace
}  // namespace levelproof::test
