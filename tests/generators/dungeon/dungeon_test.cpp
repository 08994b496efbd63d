// The dungeon generator, and its levels under the checks.
#include <set>

#include "core/polygon_2d.h"
#include "formats/export.h"
#include "formats/importers.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"
#include "reports/text/terminal.h"
#include "sim/collision/world.h"
#include "tests/support/checking.h"
#include "tests/support/dungeons.h"

namespace levelproof::test {
namespace {

using testing::IsEmpty;

double top_of(const Portal& portal) { return std::ranges::max(portal.polygon, {}, &Vec3::y).y; }
double width_of(const Portal& portal) { return distance(portal.polygon.front(), portal.polygon.back()); }

void expect_chamber_shape(const RoomGraph& graph, const Room& room) {
  const std::vector<Vec3>& corners = room.outline;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3& corner = corners[(i + 1) % corners.size()];
    const double angle = degrees(
        std::acos(dot(normalized(corners[i] - corner), normalized(corners[(i + 2) % corners.size()] - corner))));
    EXPECT_GT(angle, 100) << room.name;
  }
  EXPECT_GT(length(horizontal(room.ceiling.normal)), 0.03) << room.name;
  for (const int portal : room.portals)
    EXPECT_LT(top_of(graph.portals[portal]), room.ceiling.height_at(graph.portals[portal].polygon.front()) - 0.4);
}

TEST(Dungeon, HasNoRightAnglesAndNoLevelCeilings) {
  for_each_seed(10, [](Random& random) {
    const RoomGraph graph = level_of(dungeon_request(random)).room_graph.value();
    for (const Room& room : graph.rooms) {
      if (room.kind == RoomKind::Chamber) {
        expect_chamber_shape(graph, room);
      } else {
        EXPECT_GT(std::abs(width_of(graph.portals[room.portals.at(0)]) - width_of(graph.portals[room.portals.at(1)])),
                  0.02)
            << room.name;
      }
    }
  });
}

TEST(Dungeon, FollowsItsRules) {
  for_each_seed(10, [](Random& random) {
    const int rooms = 12 + random.below(40);
    const int storeys = 1 + random.below(4);
    const int cycles = random.below(rooms / 6);
    const int locks = random.below(5);
    const bool has_columns = random.chance(0.5);
    const Level level = level_of(dungeon_request(random, {{"rooms", std::to_string(rooms)},
                                                          {"storeys", std::to_string(storeys)},
                                                          {"cycles", std::to_string(cycles)},
                                                          {"locks", std::to_string(locks)},
                                                          {"column_density", has_columns ? "1" : "0"}}));
    const std::vector<Room>& all = level.room_graph->rooms;
    EXPECT_EQ(std::ranges::count(all, RoomKind::Chamber, &Room::kind), rooms);
    EXPECT_EQ(std::ranges::count(all, RoomKind::Stairs, &Room::kind), storeys - 1);
    EXPECT_EQ(std::ssize(all) - rooms, rooms - 1 + cycles);
    EXPECT_EQ(std::ranges::count(level.markers, MarkerKind::Door, &Marker::kind), locks);
    EXPECT_EQ(std::ranges::count(level.markers, MarkerKind::Key, &Marker::kind), locks);
    EXPECT_EQ(std::ranges::count(level.meshes, "column", &Mesh::category) > rooms, has_columns);
  });
}

TEST(Dungeon, GivesEveryMeshARoomAndAMaterialOfItsCategory) {
  Random random(1);
  const Level level = level_of(dungeon_request(random));
  for (const Mesh& mesh : level.meshes) {
    EXPECT_EQ(level.materials.at(mesh.material).name, mesh.category) << mesh.name;
    EXPECT_TRUE(level.room_graph->rooms.at(mesh.room).bounds.grown(0.6).contains(bounds_of(mesh.shape))) << mesh.name;
  }
  EXPECT_GE(level.lights.size(), level.room_graph->rooms.size());
}

// From inside any room, every ray ends on something, and the height map says where the floor is.
TEST(Dungeon, IsClosedAndMatchesItsHeightMaps) {
  for_each_seed(3, [](Random& random) {
    const Level level = level_of(dungeon_request(random, {{"column_density", "0"}}));
    const World world(level);
    for (const Room& room : level.room_graph->rooms) {
      const Vec3 spot = lerp(mean_of(room.outline), random.pick(room.outline), random.uniform(0, 0.4));
      const double floor = room.height_map.height_at(spot).value();
      const Vec3 eye = horizontal(spot) + up(floor + 1.2);
      if (room.kind != RoomKind::Chamber) {
        EXPECT_NEAR(world.raycast(eye, eye - up(5), {}).value().y, floor, 0.16) << room.name;
      }
      for (int ray = 0; ray < 50; ++ray) {
        const Vec3 way{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
        EXPECT_FALSE(world.in_sight(eye, eye + normalized(way) * 200, {})) << room.name;
      }
    }
  });
}

TEST(Dungeon, ReadsBackEqualAndHasTheSameBytes) {
  for_each_seed(2, [](Random& random) {
    const GeneratorRequest order = dungeon_request(random);
    const std::string bytes = export_glb(generate(order).scene);
    EXPECT_TRUE(bytes == export_glb(generate(order).scene));
    EXPECT_FALSE(bytes == export_glb(generate(dungeon_request(random)).scene));
    const Level made = level_of(order);
    const Level read = assemble_level(import_gltf({"level.glb", bytes}), {});
    EXPECT_TRUE(read.room_graph == made.room_graph);
    EXPECT_TRUE(std::ranges::equal(read.meshes, made.meshes, [](const Mesh& a, const Mesh& b) {
      return a.name == b.name && a.shape.vertices == b.shape.vertices && a.shape.triangles == b.shape.triangles &&
             a.material == b.material && a.room == b.room && a.category == b.category && a.door == b.door;
    }));
    EXPECT_TRUE(std::ranges::equal(read.markers, made.markers, [](const Marker& a, const Marker& b) {
      return a.name == b.name && a.position == b.position && a.locked == b.locked;
    }));
    EXPECT_TRUE(std::ranges::equal(read.lights, made.lights, {}, &Light::position, &Light::position));
  });
}

TEST(Dungeon, IsPlayedFromSpawnToGoalAndHasNoFlaw) {
  for_each_seed(2, [](Random& random) {
    const Level level = level_of(dungeon_request(random));
    const Report report = audited_check(level);
    EXPECT_TRUE(passes(report));
    EXPECT_THAT(report.findings, IsEmpty()) << terminal_summary(report);
    EXPECT_FALSE(report.order_of_play.empty());
    const Report seen = check(level, {}, {.only = {"geometry"}});
    EXPECT_THAT(seen.findings, IsEmpty()) << terminal_summary(seen);
  });
}

// The level that is checked holds no record of the fault. `./dev accept` plants more, in full-size dungeons.
TEST(Dungeon, EveryPlantedFaultIsFoundAtItsPlace) {
  const std::vector<Generator> generators = built_in_generators();
  for (const FaultSpec& fault : generators.front().faults) {
    const Generated made = generate({"dungeon", "3", Rules({{"rooms", "7"}, {"locks", "1"}}), fault.name});
    const Report report = check(assemble_level(made.scene, {}), {}, {.only = {"reach", "geometry"}});
    const auto is_there = [&](const Finding& finding) {
      return distance(finding.position, made.fault->position) < 2 ||
             (finding.cause && distance(finding.cause->position, made.fault->position) < 2);
    };
    EXPECT_TRUE(std::ranges::any_of(report.findings, is_there)) << fault.name << "\n" << terminal_summary(report);
    EXPECT_THAT(report.findings, testing::Each(testing::Field(&Finding::code, fault.code))) << terminal_summary(report);
  }
}

}  // namespace
}  // namespace levelproof::test
