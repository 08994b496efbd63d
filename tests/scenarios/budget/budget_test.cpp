// What a view costs, the search for the worst, devices, and the fit of frame times.
#include <fmt/core.h>

#include <numeric>

#include "level/naming/detail_levels.h"
#include "level/profile/device.h"
#include "metrics/statistics/frame_fit.h"
#include "reports/report_json.h"
#include "scenarios/budget/worst_view.h"
#include "tests/support/checking.h"
#include "tests/support/dungeons.h"
#include "tests/support/two_rooms.h"

namespace levelproof::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// A hall of one mesh, and ten crates of one primitive in two materials at its far end.
SceneBuilder crates() {
  SceneBuilder scene = SceneBuilder().room({0, 0, 0}, {20, 4, 12}).spawn({1, 0, 1}).goal({10, 0.5, 6});
  scene.level().materials = {{"wood"}, {"iron"}};
  for (int i = 0; i < 10; ++i) {
    Mesh& crate = scene.block({18, 0, 1.0 + i}, {18.5, 0.5, 1.5 + i}).level().meshes.back();
    crate.name = fmt::format("crate_{}", i);
    crate.material = i % 2;
    crate.primitive = 7;
  }
  return scene;
}

ViewCost cost_of(const Level& level, const Device& device, const Pose& pose = {{1, 1.5, 6}, {1, 0, 0}}) {
  const Renderables renderables(level, {}, {});
  return ViewCounter(renderables, device, Camera{}).cost_of(pose);
}

Report budget_report(const Level& level, const std::vector<std::string>& overrides,
                     const std::vector<std::string>& devices = {}) {
  return check(level, load_profile({}, overrides, devices), {.only = {"budget"}});
}

TEST(ViewCost, CountsAsTheDeviceRenders) {
  Level level = crates().build();
  const ViewCost plain = cost_of(level, {});
  EXPECT_EQ(plain.draw_calls, 11);
  EXPECT_EQ(plain.triangles, 11 * 12);
  EXPECT_EQ(plain.batched_draw_calls, 3);
  EXPECT_EQ(cost_of(level, {.instancing = true}).draw_calls, 3);
  EXPECT_EQ(cost_of(level, {.stereo = true, .shadow_passes = 1}).triangles, 3 * 11 * 12);
  EXPECT_EQ(cost_of(level, {.far_plane = 10}).draw_calls, 1);
  EXPECT_EQ(cost_of(level, {}, {{1, 1.5, 6}, {-1, 0, 0}}).draw_calls, 1);
  // From 17.5 m, 10 degrees take in 1.53 m to each side.
  EXPECT_EQ(cost_of(level, {.field_of_view = 10, .aspect = 1}).draw_calls, 1 + 4);
  level.materials[0].transparent = true;
  EXPECT_EQ(cost_of(level, {.shadow_passes = 1, .static_batching = true}).draw_calls, 5 + 2 * 2);
  level.meshes.back().lod = 1;
  EXPECT_EQ(cost_of(level, {}).draw_calls, 10);
}

TEST(ViewCost, OnlyOcclusionCullingDropsWhatAScreenHides) {
  const Level level = crates().block({12, 0, 0}, {12.2, 4, 12}).build();
  EXPECT_EQ(cost_of(level, {.culling = Culling::Frustum}).draw_calls, 12);
  EXPECT_EQ(cost_of(level, {.culling = Culling::Occlusion}).draw_calls, 2);
  EXPECT_EQ(cost_of(crates().build(), {.culling = Culling::Occlusion}).draw_calls, 11);
}

TEST(DetailLevels, KeepTheFinestOfEachObject) {
  const std::vector<SceneNode> nodes{{"Rock_LOD0_12"},   {"Rock_LOD1.001"},  {"moss", 1},
                                     {"prop.tree_lod1"}, {"prop.tree_lod2"}, {"prop.bush"},
                                     {"prop.bush_LOD1"}, {"explode2"},       {"Rock_LOD1.002"}};
  std::vector<Box> bounds(nodes.size(), {{0, 0, 0}, {1, 1, 1}});
  bounds.back() = {{5, 0, 0}, {6, 1, 1}};
  EXPECT_THAT(detail_levels_of(nodes, bounds), ElementsAre(0, 1, 1, 0, 1, 0, 1, 0, 0));
}

TEST(BudgetCheck, NamesTheViewAndWhatCostsMost) {
  const Level level = crates().build();
  EXPECT_TRUE(passes(budget_report(level, {"device.draw_calls=11"})));
  const Report report = budget_report(level, {"device.draw_calls=10"});
  ASSERT_THAT(codes_of(report), ElementsAre("over-budget"));
  const View& view = report.views.at(report.findings[0].view);
  EXPECT_EQ(cost_of(level, {}, {view.position, view.facing}).draw_calls, 11);
  EXPECT_EQ(view.costliest.at(0).name, "crate");
  EXPECT_EQ(view.costliest.at(0).copies, 10);
  EXPECT_EQ(view.picture.rgb.size(), 480U * 270 * 3);
  EXPECT_THAT(report.notes, Contains(HasSubstr("by the frustum alone")));
  EXPECT_LE(report.metrics.at("budget.route_draw_calls_median"), report.metrics.at("budget.route_draw_calls_worst"));
  EXPECT_FALSE(report.metrics.contains("budget.worst_frame_ms"));
}

TEST(BudgetCheck, SearchesHarderNearALimit) {
  const Level level = crates().build();
  EXPECT_GT(budget_report(level, {"device.draw_calls=12"}).metrics.at("budget.views"),
            5 * budget_report(level, {"device.draw_calls=20"}).metrics.at("budget.views"));
}

TEST(BudgetCheck, ANamedDeviceGetsNoCreditForPortals) {
  SceneBuilder scene = walled_rooms();
  for (int i = 0; i < 40; ++i)
    scene.block({i % 2 == 0 ? 5.0 : 7.3, 0.05 * i, 0.1}, {i % 2 == 0 ? 5.1 : 7.4, 0.05 * i + 0.04, 0.2});
  const Level level = with_rooms(scene.build());
  const Report report = budget_report(level, {"device.draw_calls=35"}, {"default", "quest-2"});
  EXPECT_EQ(report.metrics.at("budget.quest-2.worst_draw_calls"), 45);
  EXPECT_THAT(report.findings, Contains(testing::Field(&Finding::subject, "quest-2: draw_calls")));
  EXPECT_LE(report.metrics.at("budget.default.route_draw_calls_median"),
            report.metrics.at("budget.quest-2.route_draw_calls_median"));
  const Pose from_west{{1, 1.5, 0.5}, {1, 0, 0}};
  EXPECT_EQ(cost_of(level, built_in_device("quest-2"), from_west).draw_calls -
                cost_of(level, {.field_of_view = 100, .aspect = 1}, from_west).draw_calls,
            20);
}

TEST(BudgetCheck, CountsLightsByRangeAndCone) {
  Level level = crates().build();
  level.meshes.resize(2);
  level.meshes[0].drawn = false;
  const Vec3 over{18.25, 2.5, 1.25};
  level.lights = {{.position = over, .range = 2.1},
                  {.position = over, .range = 1.9},
                  {.kind = LightKind::Directional},
                  {.kind = LightKind::Spot, .position = over},
                  {.kind = LightKind::Spot, .position = over, .direction = up(1)}};
  EXPECT_TRUE(passes(budget_report(level, {"device.lights_per_mesh=3"})));
  EXPECT_EQ(finding_of(budget_report(level, {"device.lights_per_mesh=2"}), "too-many-lights").subject, "crate_0");
}

TEST(BudgetCheck, CountsLayersOfGlassAndCreatures) {
  SceneBuilder scene = crates();
  scene.level().materials.push_back({.name = "glass", .transparent = true});
  for (int i = 0; i < 4; ++i) {
    scene.block({12.0 + i, 0, 4}, {12.1 + i, 3, 8}).level().meshes.back().material = 2;
    scene.marker(MarkerKind::Spawn, "spawn_bat", {15, 2, 1.0 + i / 2.0}).level().markers.back().body = "bat";
  }
  const Report report = budget_report(scene.build(), {"device.transparent_layers=3", "device.creatures=3"});
  EXPECT_EQ(report.metrics.at("budget.worst_transparent_layers"), 4);
  EXPECT_EQ(report.metrics.at("budget.worst_creatures"), 4);
  EXPECT_THAT(codes_of(report), ElementsAre("over-budget", "over-budget"));
}

TEST(BudgetCheck, MemoryIsNotCheckedWhereAnImageIsMissing) {
  Level level = crates().build();
  level.images = {{"wood.png", 1024, 768}};
  level.materials[0].images = {0};
  const Report whole = budget_report(level, {"device.texture_memory_mb=3.9", "device.texture_size=512"});
  EXPECT_DOUBLE_EQ(whole.metrics.at("budget.texture_memory_mb"), 4);
  EXPECT_DOUBLE_EQ(whole.metrics.at("budget.mesh_memory_mb") * (1 << 20), 2 * (8 * 32 + 36 * 2));
  EXPECT_THAT(codes_of(whole), ElementsAre("over-budget", "over-budget"));
  level.images.push_back({"iron.png"});
  level.materials[1].images = {1};
  const Report partial = budget_report(level, {"device.texture_memory_mb=5"});
  EXPECT_EQ(partial.checks.at("budget.texture_memory"), Verdict::NotChecked);
  EXPECT_FALSE(partial.metrics.contains("budget.texture_memory_mb"));
  EXPECT_THAT(codes_of(budget_report(level, {"device.texture_memory_mb=3"})), ElementsAre("over-budget"));
}

// The worst view takes 10 + 11 ms.
TEST(BudgetCheck, FrameTimeIsJudgedOnlyBeyondTheModelsError) {
  const auto verdict = [](const char* target) {
    return budget_report(crates().build(),
                         {"device.model.base_ms=10", "device.model.draw_call_ms=1", "device.model.error_ms=2", target})
        .verdict;
  };
  EXPECT_EQ(verdict("device.target_fps=40"), Verdict::Pass);
  EXPECT_EQ(verdict("device.target_fps=50"), Verdict::Inconclusive);
  EXPECT_EQ(verdict("device.target_fps=60"), Verdict::Fail);
  const Report beyond = budget_report(crates().build(), {"device.model.most_triangles=50", "device.target_fps=60"});
  EXPECT_THAT(beyond.doubts.at(0).message, HasSubstr("132 triangles"));
}

TEST(BudgetCheck, IsTheSameAtAnyThreadCount) {
  Random random(2);
  const Level level = level_of(dungeon_request(random, {{"rooms", "6"}}));
  const auto text = [&](int threads) {
    Report report = check(level, {}, {.only = {"portals", "budget"}, .threads = threads});
    report.timing.clear();
    return to_json(report);
  };
  EXPECT_EQ(text(1), text(3));
}

// The search is a sample, so over many dungeons a few fall short.
TEST(WorstView, MatchesASweepOnAverageAndIsNeverFarShort) {
  std::vector<double> shares;
  for_each_seed(3, [&](Random& random) {
    const Level level = level_of(dungeon_request(random));
    const Profile profile;
    Workspace workspace(level, profile, 1);
    const Renderables renderables(level, profile, all_doors_open(level));
    CameraPlaces places(workspace);
    ViewCounter counter(renderables, profile.devices.front(), profile.camera);
    const WorstViews found = search_views(places, counter);
    const WorstViews swept = sweep_views(places, counter);
    for (const auto field : {&ViewCost::draw_calls, &ViewCost::triangles})
      shares.push_back(found.of(field).value / swept.of(field).value);
    EXPECT_LT(20 * found.views, swept.views);
  });
  const auto misses = std::ranges::count_if(shares, [](double share) { return share < 0.98; });
  fmt::print("{} of {} fall short, the worst at {:.3f} of the sweep\n", misses, shares.size(),
             std::ranges::min(shares));
  EXPECT_GE(std::reduce(shares.begin(), shares.end()) / shares.size(), 1);
  EXPECT_GE(std::ranges::min(shares), 0.85);
}

TEST(Devices, EveryBuiltInFigureHasASource) {
  for (const auto& [name, text] : built_in_devices()) {
    const Device device = built_in_device(name);
    EXPECT_EQ(device.name, name);
    EXPECT_EQ(device.culling, name == "default" ? Culling::Portals : Culling::Frustum);
    for (const DeviceKey& key : device_keys)
      EXPECT_EQ(device.sources.contains(std::string(key.name)), device.*key.field != Device{}.*key.field)
          << name << key.name;
  }
  EXPECT_THAT([] { std::ignore = load_profile({}, {"device.draw_call=3"}); },
              ThrowsMessage<InputError>(HasSubstr("device.draw_calls")));
  EXPECT_THAT([] { std::ignore = load_profile({}, {}, {"quest"}); }, ThrowsMessage<InputError>(HasSubstr("quest-2")));
}

std::vector<TimedView> made_up_captures(Random& random, int count, const FrameModel& truth, double noise_ms) {
  std::vector<TimedView> views;
  for (int i = 0; i < count; ++i) {
    ViewCost cost{.draw_calls = random.uniform(20, 400)};
    cost.triangles = cost.draw_calls * random.uniform(100, 1500);
    cost.lights = cost.draw_calls * random.uniform(0, 4);
    const double hitch = random.chance(0.02) ? 8 : 0;
    views.push_back({cost, frame_ms_of(truth, cost) + hitch + random.uniform(-noise_ms, noise_ms)});
  }
  return views;
}

TEST(FrameFit, RecoversAKnownModelThroughNoiseAndHitches) {
  for_each_seed(5, [](Random& random) {
    const FrameModel truth{4, 0.03, 20, 0.005};
    const FrameModel fit = fit_frame_model(made_up_captures(random, 1500, truth, 1)).model;
    EXPECT_NEAR(fit.base_ms, truth.base_ms, 0.2);
    EXPECT_NEAR(fit.draw_call_ms, truth.draw_call_ms, 0.0015);
    EXPECT_NEAR(fit.million_triangles_ms, truth.million_triangles_ms, 1);
    EXPECT_NEAR(fit.light_ms, truth.light_ms, 0.0004);
    EXPECT_EQ(fit.transparent_mesh_ms, 0);
    EXPECT_NEAR(fit.error_ms, std::sqrt(1.0 / 3), 0.05);
  });
}

TEST(FrameFit, RefusesRowsThatCannotTell) {
  Random random(1);
  const auto refuses = [](const std::vector<TimedView>& views, const char* reason) {
    EXPECT_THAT([&] { std::ignore = fit_frame_model(views); }, ThrowsMessage<InputError>(HasSubstr(reason)));
  };
  refuses(made_up_captures(random, 49, {4, 0.03}, 1), "there are 49 rows");
  refuses(std::vector(200, TimedView{{.draw_calls = 5}, 16}), "different views");
  refuses(made_up_captures(random, 200, {16.7}, 0.1), "vsync");
}

}  // namespace
}  // namespace levelproof::test
