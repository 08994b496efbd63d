#include "agents/bots/ambusher.h"
#include "generators/generator.h"
#include "level/level_hash.h"
#include "level/mesh/polygon.h"
#include "sim/streaming/chunk_loader.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double chunk_m = 32;

Mesh sheet(double height, const Box& area = {{}, {chunk_m, 0, chunk_m}}) {
  Mesh mesh{.name = "ground"};
  add_face(mesh.shape, std::array<Vec3, 4>{{{area.min.x, height, area.min.z},
                                            {area.min.x, height, area.max.z},
                                            {area.max.x, height, area.max.z},
                                            {area.max.x, height, area.min.z}}});
  return mesh;
}

Mesh block(const Box& box) { return {.name = "block", .shape = box_shape(box)}; }

// The journey runs along +x.
Report journey(const std::function<Level(const ChunkKey&)>& chunk, const std::vector<std::string>& settings = {},
               int details = 1) {
  const auto make = [=](std::span<const ChunkKey> keys, int /*threads*/) {
    std::vector<Level> chunks(keys.size());
    std::ranges::transform(keys, chunks.begin(), chunk);
    return chunks;
  };
  const Level level{
      .meshes = {sheet(0)},
      .markers = {{"spawn", MarkerKind::Spawn, {16, 0, 16}}, {"goal", MarkerKind::Goal, {30, 0, 16}}},
      .chunks = std::make_shared<ChunkSupply>(ChunkSupply{.size = chunk_m, .details = details, .make = make})};
  std::vector<std::string> all{"streaming.journey=300"};
  all.insert(all.end(), settings.begin(), settings.end());
  return check(level, load_profile({}, all), {.only = {"streaming"}});
}

Level flat(const ChunkKey& /*key*/) { return {.meshes = {sheet(0)}}; }

Level with_posts(double width) {
  Level level = flat({});
  for (const double x : {4, 14, 24}) {
    for (const double z : {4, 14, 24}) level.meshes.push_back(block({{x, -0.1, z}, {x + width, 2.5, z + width}}));
  }
  return level;
}

TEST(Seams, AStepIsMeasuredAndItsTwinWithinTheToleranceIsClean) {
  const auto raised_by = [](double step) {
    return journey([=](const ChunkKey& key) { return Level{.meshes = {sheet(key.x >= 4 ? step : 0)}}; });
  };
  const Report report = raised_by(0.05);
  ASSERT_THAT(codes_of(report), ElementsAre("chunk-seam"));
  EXPECT_NEAR(report.metrics.at("streaming.worst_seam_m"), 0.05, 1e-9);
  EXPECT_EQ(report.findings[0].position.x, 4 * chunk_m);
  EXPECT_EQ(raised_by(0.008).verdict, Verdict::Pass);
}

TEST(Seams, ASkirtCoversACrackOnlyAsFarAsItReaches) {
  const auto with_skirts = [](double depth) {
    const auto chunk = [=](const ChunkKey& key) {
      return Level{.meshes = {block({up(-0.5 * key.detail - depth), {chunk_m, -0.5 * key.detail, chunk_m}})}};
    };
    return journey(chunk, {}, 2);
  };
  EXPECT_EQ(with_skirts(0.6).verdict, Verdict::Pass);
  const Report report = with_skirts(0.2);
  EXPECT_THAT(finding_of(report, "chunk-seam").message, HasSubstr("a crack 0.3 m high"));
}

TEST(Seams, TerracesPropsOnTheBorderAndOverlapsAreNone) {
  const Report terraces = journey([](const ChunkKey& key) {
    const double base = 0.25 * static_cast<double>(key.x & 1);
    return Level{
        .meshes = {block({{0, -2, 0}, {16, base, chunk_m}}), block({{16, -2, 0}, {chunk_m, base + 0.1, chunk_m}})}};
  });
  EXPECT_EQ(terraces.verdict, Verdict::Pass);
  const Report props = journey([](const ChunkKey&) {
    return Level{.meshes = {sheet(0, {{-1, 0, -1}, {chunk_m + 1, 0, chunk_m + 1}}), block({{-1, 0, 3}, {1, 2, 5}})}};
  });
  EXPECT_EQ(props.verdict, Verdict::Pass);
}

// It rises along z. Its skirts are 3 m deep.
Mesh skirted_slope(double height) {
  Mesh mesh = block({up(height - 3), {chunk_m, height, chunk_m}});
  for (Vec3& vertex : mesh.shape.vertices) vertex.y += 0.1 * vertex.z;
  return mesh;
}

TEST(Seams, NeitherSkirtsNorACrateNorWaterHideAStepAtFullDetail) {
  const auto step_under = [](const Mesh& extra) {
    const Report report = journey(
        [=](const ChunkKey& key) {
          const double base = 0.1 * chunk_m * static_cast<double>(key.z) + (key.x == 2 ? 0.2 : 0);
          Level level{.meshes = {skirted_slope(base), extra}};
          level.meshes[0].object = level.meshes[1].object = 0;
          level.meshes[1].shape.vertices.push_back(level.meshes[0].shape.vertices[0]);
          level.meshes[1].shape.triangles.push_back({0, 1, static_cast<std::uint32_t>(extra.shape.vertices.size())});
          return level;
        },
        {"streaming.journey=20"});
    return report.metrics.at("streaming.worst_seam_m");
  };
  EXPECT_NEAR(step_under(block({{9, -20, 9}, {11, -18, 11}})), 0.2, 1e-6);
  EXPECT_NEAR(step_under(sheet(50)), 0.2, 1e-6);
}

TEST(Seams, ALongDeckThatHangsOverTheBorderIsNone) {
  const Report report = journey([](const ChunkKey&) {
    return Level{.meshes = {sheet(0), block({{10, 5, 3}, {37, 5.5, 6}})}};
  });
  EXPECT_EQ(report.verdict, Verdict::Pass);
}

TEST(Seams, AGapIsMeasuredAndAWideOneIsFallenThrough) {
  const auto with_gap = [](double gap) {
    return journey([=](const ChunkKey&) {
      return Level{.meshes = {sheet(0, {{gap / 2, 0, 0}, {chunk_m - gap / 2, 0, chunk_m}})}};
    });
  };
  const Report narrow = with_gap(0.03);
  EXPECT_THAT(codes_of(narrow), ElementsAre("chunk-seam"));
  EXPECT_NEAR(narrow.metrics.at("streaming.worst_seam_m"), 0.03, 1e-9);
  EXPECT_THAT(codes_of(with_gap(2.5)), ElementsAre("chunk-seam", "fall-through"));
}

TEST(Streaming, AWalledInPlayerIsInconclusive) {
  const Report report = journey([](const ChunkKey&) {
    return Level{.meshes = {sheet(0), block({{8, 0, 8}, {9, 3, 22}}), block({{21, 0, 8}, {22, 3, 22}}),
                            block({{8, 0, 8}, {22, 3, 9}}), block({{8, 0, 21}, {22, 3, 22}})}};
  });
  EXPECT_EQ(report.verdict, Verdict::Inconclusive);
  EXPECT_LT(report.metrics.at("streaming.distance_m"), 10);
}

TEST(Streaming, AChunkThatDependsOnTheOrderIsFound) {
  int made = 0;
  const Report report = journey([&](const ChunkKey&) {
    return Level{.meshes = {sheet(0), block({{3, 0, 3}, {4, 1 + 1e-3 * ++made, 4}})}};
  });
  EXPECT_THAT(codes_of(report), ElementsAre("chunk-unstable"));
}

TEST(Streaming, FeetAreHeldAgainstTheGroundThatIsDrawn) {
  const auto drawn_at = [](double height) {
    Level chunk{.meshes = {sheet(0), sheet(height)}};
    chunk.meshes[0].drawn = chunk.meshes[0].surface.stops_sight = chunk.meshes[1].surface.stops_bodies = false;
    return journey([=](const ChunkKey&) { return chunk; });
  };
  EXPECT_THAT(finding_of(drawn_at(0.25), "off-ground").message, HasSubstr("0.25 m below"));
  EXPECT_THAT(finding_of(drawn_at(-0.4), "off-ground").message, HasSubstr("0.40 m above"));
  EXPECT_THAT(drawn_at(0.05).findings, IsEmpty());
  EXPECT_NEAR(drawn_at(-0.0015).metrics.at("streaming.feet_above_m"), 0.0015, 1e-5);
}

// At 5 m/s, the chunks underfoot alone are 15.6 triangles a second. With one ring, three come with each border, which
// is at most 66.3 a second, along a diagonal.
TEST(Loading, ADeviceIsOutrunByCountedWork) {
  const auto heavy = [](const ChunkKey&) { return Level{.meshes = std::vector(50, sheet(0))}; };
  const auto at_rate = [&](double rate) {
    return journey(heavy, {"streaming.rings=1", "device.loading_triangles=" + std::to_string(rate)});
  };
  const Report quick = at_rate(70);
  EXPECT_EQ(quick.verdict, Verdict::Pass);
  EXPECT_THAT(codes_of(at_rate(12)), ElementsAre("outran-loading"));
  const double needed = quick.metrics.at("streaming.needed_triangles_per_s");
  EXPECT_GT(needed, 100 * 5 / chunk_m);
  EXPECT_EQ(at_rate(needed).verdict, Verdict::Pass);
  EXPECT_EQ(at_rate(std::ceil(needed / 1.1) - 1).verdict, Verdict::Fail);
}

TEST(Loading, TheNearestComesFirstAndAStandInStaysUntilThen) {
  ChunkLoader loader(100, 0);
  loader.want({{{0, 0, 0}, 400, 1}, {{1, 0, 1}, 100, 1}});
  loader.want({{{1, 0, 0}, 400, 1}, {{2, 0, 1}, 100, 1}});
  EXPECT_EQ(loader.detail_at({0, 0}), std::nullopt);
  loader.work(3.9);
  EXPECT_EQ(loader.detail_at({1, 0}), 1);
  loader.work(0.2);
  EXPECT_EQ(loader.detail_at({1, 0}), 0);
  EXPECT_EQ(loader.detail_at({2, 0}), std::nullopt);
  loader.work(1);
  EXPECT_TRUE(loader.is_idle());
}

TEST(Loading, MemoryIsThatOfTheRingsAndTheCache) {
  const Report report = journey(flat, {"streaming.cache=5", "streaming.journey=3000", "device.mesh_memory_mb=0.005"});
  // 37 squares lie within 3.5 of the centre.
  EXPECT_EQ(report.metrics.at("streaming.most_chunks_held"), 37 + 5);
  EXPECT_EQ(report.metrics.at("streaming.resident_triangles"), 2 * (37 + 5));
  EXPECT_THAT(codes_of(report), ElementsAre("over-resident"));
}

TEST(Loading, DetailFallsRingByRing) {
  std::map<int, int> counts;
  for (const ChunkKey& key : rings_around({7, -7}, 3, 3)) ++counts[key.detail];
  EXPECT_EQ(counts, (std::map<int, int>{{0, 9}, {1, 12}, {2, 16}}));
}

TEST(Enemies, HideBehindBlocksButNotBehindPoles) {
  const Report blocks = journey([](const ChunkKey&) { return with_posts(2); }, {"streaming.enemy_interval=7"});
  EXPECT_THAT(blocks.findings, IsEmpty());
  EXPECT_GE(blocks.metrics.at("streaming.enemies_staged"), 5);
  EXPECT_GE(blocks.metrics.at("streaming.least_enemy_interval_s"), 7 - 1e-9);
  EXPECT_GT(blocks.metrics.at("streaming.enemy_covers_reached"), 0);
  EXPECT_GT(blocks.metrics.at("streaming.enemy_shots"), 0);
  const auto with_stumps = [](const ChunkKey&) {
    Level level = with_posts(0.1);
    for (Mesh& mesh : level.meshes) {
      for (Vec3& vertex : mesh.shape.vertices) vertex.y = vertex.y > 0 ? 0.75 : vertex.y;
    }
    return level;
  };
  EXPECT_THAT(codes_of(journey(with_stumps), Severity::Warning), ElementsAre("spawn-in-view"));
}

TEST(Enemies, AMarkerInTheOpenIsSeenToAppearAndOneInAHutIsNot) {
  const auto with_marker = [](bool has_hut) {
    Level chunk = flat({});
    chunk.markers = {{"spawn_enemy", MarkerKind::Spawn, {5, 0, 5}, "enemy"}};
    if (has_hut) chunk.meshes.push_back(block({{3, -1, 3}, {7, 3, 7}}));
    return journey([=](const ChunkKey&) { return chunk; }, {"streaming.enemies=0"});
  };
  EXPECT_EQ(finding_of(with_marker(false), "spawn-in-view").subject, "spawn_enemy");
  EXPECT_THAT(with_marker(true).findings, IsEmpty());
}

TEST(Enemies, ABatIsHiddenByWhatHidesASphereOfItsSize) {
  Level chunk = flat({});
  chunk.markers = {{"spawn_bat", MarkerKind::Spawn, {5, 3, 5}, "bat"}};
  const auto report = [&] { return journey([&](const ChunkKey&) { return chunk; }, {"streaming.enemies=0"}); };
  EXPECT_EQ(finding_of(report(), "spawn-in-view").subject, "spawn_bat");
  chunk.meshes.push_back(block({{4.7, 2.7, 4.7}, {5.3, 3.3, 5.3}}));
  EXPECT_THAT(report().findings, IsEmpty());
}

TEST(Enemies, ASerpentIsHiddenByWhatIsAsHighAsItIsThick) {
  Level chunk = flat({});
  chunk.markers = {{"spawn_serpent", MarkerKind::Spawn, {5, 0, 5}, "serpent"}};
  const auto report = [&] { return journey([&](const ChunkKey&) { return chunk; }, {"streaming.enemies=0"}); };
  EXPECT_EQ(finding_of(report(), "spawn-in-view").subject, "spawn_serpent");
  chunk.meshes.push_back(block({{4.5, -1, 4.5}, {5.5, 0.85, 5.5}}));
  EXPECT_THAT(report().findings, IsEmpty());
}

TEST(Enemies, HidePeepShootAndRunInTurn) {
  const World world(with_posts(2));
  const std::vector<CoverObject> cover_objects{{"far", {{24, 0, 14}, {26, 2.5, 16}}},
                                               {"near", {{14, 0, 24}, {16, 2.5, 26}}}};
  CharacterController controller(world, {}, {});
  const Vec3 head{19, 1.5, 20};
  Ambusher ambusher(standing_behind(controller, cover_objects[0], head).value(), {}, Random(1));
  std::vector steps{ambusher.doing()};
  for (int tick = 0; tick < 900 && steps.size() < 5; ++tick) {
    ambusher.step(controller, cover_objects, head);
    if (ambusher.doing() != steps.back()) steps.push_back(ambusher.doing());
  }
  using enum AmbushStep;
  EXPECT_THAT(steps, ElementsAre(Hiding, Peeking, Shooting, Running, Hiding));
  EXPECT_EQ(ambusher.covers_reached(), 1);
  EXPECT_FALSE(world.in_sight(head, ambusher.state().feet + up(0.9), {}));
}

TEST(Streaming, GeneratedChunksAreTheSameInAnyOrderAndMeetFarFromTheOrigin) {
  for (const char* kind : {"terrain", "endless"}) {
    Level level = assemble_level(generate({kind, "1"}).scene, {});
    std::vector<ChunkKey> keys = rings_around({1'000'000, -3}, 2, 3);
    const std::vector<Level> forwards = level.chunks->make(keys, 1);
    std::ranges::reverse(keys);
    const std::vector<Level> backwards = level.chunks->make(keys, 2);
    for (std::size_t i = 0; i < keys.size(); ++i)
      EXPECT_EQ(hash_of(forwards[i]), hash_of(backwards[keys.size() - 1 - i]));

    level.markers = {{"spawn", MarkerKind::Spawn, {500'000, 0, -700'000}}};
    const Report report = check(level, load_profile({}, {"streaming.journey=200", "streaming.seam_tolerance=0.001"}),
                                {.only = {"streaming"}});
    EXPECT_EQ(report.verdict, Verdict::Pass) << kind;
    for (const char* metric : {"streaming.feet_above_m", "streaming.feet_below_m", "streaming.feet_in_solid_m"})
      EXPECT_LT(report.metrics.at(metric), 1e-3) << kind << metric;
  }
}

}  // namespace
}  // namespace levelproof::test
