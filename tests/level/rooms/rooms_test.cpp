// The room graph: its stored form, its queries, and its inference.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "agents/character/input_driver.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"
#include "level/room_index.h"
#include "level/rooms/build_graph.h"
#include "level/rooms/room_graph_json.h"
#include "sim/rooms/room_inference.h"
#include "tests/support/checking.h"
#include "tests/support/dungeons.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Format 1, with only what another generator must write: an L-shaped hall, and a vault beside it.
constexpr const char* two_rooms = R"({"format": 1,
  "rooms": [{"name": "hall", "outline": [[0,0,0], [6,0,0], [6,0,3], [3,0,3], [3,0,8], [0,0,8]], "height": 3,
             "columns": [{"foot": [3, 0, 1.5], "radius": 0.4, "height": 3}]},
            {"name": "vault", "outline": [[6,0,0], [10,0,0], [10,0,3], [6,0,3]], "ceiling": [0, 1, 0, 2.5]}],
  "portals": [{"name": "arch", "rooms": ["hall", "vault"], "polygon": [[6,0,1], [6,0,2], [6,2,2], [6,2,1]]}]})";

Level with_rooms(const std::string& text, const Frame& frame = {}) {
  return assemble_level({.room_graph = text}, {frame});
}

std::string refusal_of(const std::string& pointer, const nlohmann::json& value) {
  nlohmann::json json = nlohmann::json::parse(two_rooms);
  json[nlohmann::json::json_pointer(pointer)] = value;
  try {
    (void)with_rooms(json.dump());
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(StoredRooms, TheLeastThatMustBeWrittenGivesTheRest) {
  const RoomGraph graph = with_rooms(two_rooms).room_graph.value();
  const Room& hall = graph.rooms.at(0);
  EXPECT_EQ(hall.bounds, (Box{{0, 0, 0}, {6, 3, 8}}));
  EXPECT_THAT(hall.portals, ElementsAre(0));
  EXPECT_EQ(graph.portals.at(0).plane, (Plane{{1, 0, 0}, 6}));
  double walls = 0;
  for (const Wall& wall : hall.walls) {
    walls += distance(wall.from, wall.to);
    EXPECT_TRUE(holds(hall, lerp(wall.from, wall.to, 0.5) + wall.plane.normal * 0.1));
  }
  EXPECT_NEAR(walls, 28 - 1, 1e-9);
  EXPECT_EQ(graph.rooms.at(1).ceiling, (Plane{{0, -1, 0}, -2.5}));
}

TEST(StoredRooms, FollowTheFilesUnitsAndAxes) {
  const RoomGraph graph = with_rooms(two_rooms).room_graph.value();
  const Frame frame{0.25, UpAxis::Z};
  const std::string text = write_room_graph(graph, frame).dump();
  EXPECT_THAT(text, HasSubstr("[12.0,-6.0,0.0]"));
  EXPECT_TRUE(with_rooms(text, frame).room_graph == graph);
}

TEST(StoredRooms, BadOnesAreRefusedByMember) {
  EXPECT_THAT(refusal_of("/format", 2), HasSubstr("newer levelproof"));
  EXPECT_THAT(refusal_of("/rooms/1/name", "hall"), HasSubstr("rooms[1].name"));
  EXPECT_THAT(refusal_of("/rooms/0/outline/2", {1, 2}), HasSubstr("rooms[0].outline[2] must be a point"));
  EXPECT_THAT(refusal_of("/rooms/0/height", nullptr), HasSubstr("rooms[0] has no `height`"));
  EXPECT_THAT(refusal_of("/portals/0/rooms/1", "hall"), HasSubstr("different rooms"));
  EXPECT_THAT(refusal_of("/portals/0/polygon/1/0", 8), HasSubstr("must be flat"));
  EXPECT_THAT(refusal_of("/rooms/1/ceiling/3", -1), HasSubstr("above the floor"));
  EXPECT_THAT(refusal_of("/portals/0/rooms/1", "valut"), HasSubstr("'valut' is none"));
  EXPECT_THAT(refusal_of("/rooms", 3), HasSubstr("must be a list"));
}

TEST(RoomQueries, AnswerAsTheDrawingDoes) {
  const RoomGraph graph = with_rooms(two_rooms).room_graph.value();
  const RoomIndex index(graph);
  EXPECT_EQ(index.room_at({1, 1, 7}), 0);
  EXPECT_EQ(index.room_at({5, 1, 7}), -1);
  EXPECT_EQ(index.room_at({8, 2.7, 1}), -1);
  EXPECT_EQ(index.track(0, {8, 1, 1}), 1);
  EXPECT_NEAR(index.clearance(0, {1, 1, 6}).distance, 1, 1e-9);
  EXPECT_NEAR(index.clearance(0, {5.9, 1, 1.5}).distance, std::hypot(0.1, 0.5), 1e-9);
  const Clearance at_column = index.clearance(0, {2, 1, 1.5});
  EXPECT_TRUE(at_column.is_pillar && std::abs(at_column.distance - 0.6) < 1e-9);
  EXPECT_THAT(index.gates_towards(1), ElementsAre(0, -1));
  EXPECT_GT(index.way_to_gate(0, {1, 0, 7}, 0, 0.3).size(), 2U);
  EXPECT_THAT(index.way_to_gate(0, {1, 0, 7}, 0, 0.6), testing::IsEmpty());
}

// The body itself follows the gates to the last room, and is tracked all the way.
TEST(RoomQueries, LeadTheBodyThroughADungeon) {
  for_each_seed(3, [](Random& random) {
    Level level = level_of(dungeon_request(random, {{"locks", "0"}, {"column_density", "1"}}));
    std::erase_if(level.meshes, [](const Mesh& mesh) { return mesh.category == "prop"; });
    const RoomGraph& graph = level.room_graph.value();
    const RoomIndex index(graph);
    const World world(level);
    CharacterController controller(world, {}, {});
    InputDriver driver(controller, controller.settle(level.markers.front().position).value());
    const std::vector<int> gates = index.gates_towards(19);
    int room = index.room_at(driver.state().feet);
    for (int tracked = room; room != 19;) {
      const Portal& gate = graph.portals.at(gates[room]);
      const std::vector<Vec3> way = index.way_to_gate(room, driver.state().feet, gates[room], 0.5);
      ASSERT_FALSE(way.empty());
      for (const Vec3& corner : way) ASSERT_TRUE(driver.walk_towards(corner)) << graph.rooms[room].name;
      const bool is_forward = gate.rooms.front() == room;
      ASSERT_TRUE(driver.walk_towards(way.back() + gate.plane.normal * (is_forward ? 0.4 : -0.4)));
      room = gate.rooms.at(is_forward ? 1 : 0);
      ASSERT_EQ(tracked = index.track(tracked, driver.state().feet), room);
    }
  });
}

TEST(VolumeRooms, GainColumnsAndHeightsFromTheGeometry) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {16, 4, 8})
      .wall_with_door(8, 0.2, 8, 4, 4, 1.5, 2.2)
      .block({3, 0, 3}, {3.6, 4, 3.6})
      .block({10, 0, 0}, {16, 0.25, 8});
  scene.volume(VolumeKind::Room, "room_a", {0, 0, 0}, {8, 4, 8})
      .volume(VolumeKind::Room, "room_b", {8, 0, 0}, {16, 4, 8});
  const Placement placement{0.6, {}};
  Level level = scene.volume(VolumeKind::Portal, "portal", {7.9, 0, 3.25}, {8.1, 2.2, 4.75}).build(placement);
  declare_rooms(level, {});
  const RoomGraph graph = rooms_of(level, World(level), {});
  EXPECT_THAT(graph.portals.at(0).rooms, ElementsAre(0, 1));
  EXPECT_NEAR(length(area_vector_of(graph.portals[0].polygon)), 1.5 * 2.2, 1e-3);
  EXPECT_LT(distance(graph.rooms.at(0).pillars.at(0).foot, placement({3.3, 0, 3.3})), 0.2);
  EXPECT_NEAR(graph.rooms.at(1).height_map.height_at(placement({13, 0, 4})).value(), 0.25, 0.05);
}

TEST(Inference, SplitsAtADoorwayButNotAtACrateOrAnAlcove) {
  for_each_seed(4, {57, 196, 252, 265}, [](Random& random) {
    SceneBuilder scene;
    scene.room({0, 0, 0}, {16, 3.5, 8})
        .block({-1, 3.5, -1}, {17, 3.8, 9})
        .block({3, 0, 3}, {4, 1, 4})
        .block({8, 0, 6.5}, {13, 3.5, 8});
    const double width = random.uniform(0.9, 2.5);
    const Placement placement = Placement::random(random);
    const Level level = scene.wall_with_door(8, random.uniform(0.1, 0.8), 8, 3.5, 3, width, 2.2).build(placement);
    const RoomGraph graph = rooms_of(level, World(level), {});
    ASSERT_EQ(graph.rooms.size(), 2U);
    ASSERT_EQ(graph.portals.size(), 1U);
    EXPECT_LT(distance(threshold_of(graph.portals[0]), placement({8, 0, 3})), 0.5);
    EXPECT_NEAR(length(area_vector_of(graph.portals[0].polygon)) / (width * 2.2), 1, 0.2);
    EXPECT_TRUE(graph.rooms[0].pillars.empty() && graph.rooms[1].pillars.empty());
  });
}

// Of the two volumes: what they share, over what either has.
double overlap_of(const Room& a, const Room& b) {
  if (!a.bounds.overlaps(b.bounds)) return 0;
  Box box = a.bounds;
  box.add(b.bounds);
  Random random(0);
  double both = 0;
  double either = 0;
  for (int i = 0; i < 20'000; ++i) {
    const Vec3 point{random.uniform(box.min.x, box.max.x), random.uniform(box.min.y, box.max.y),
                     random.uniform(box.min.z, box.max.z)};
    both += holds(a, point) && holds(b, point) ? 1 : 0;
    either += holds(a, point) || holds(b, point) ? 1 : 0;
  }
  return both / either;
}

// The same for the two polygons as seen through the first, if they are within half a metre of each other.
double overlap_of(const Portal& a, const Portal& b) {
  if (std::ranges::any_of(b.polygon, [&](const Vec3& corner) { return std::abs(a.plane.distance_to(corner)) > 0.5; }))
    return 0;
  std::vector<Vec3> shared = b.polygon;
  const Vec3 normal = area_vector_of(a.polygon);
  for_each_side(a.polygon, [&](const Vec3& from, const Vec3& to) {
    shared = part_behind(shared, Plane::through(from, normalized(cross(to - from, normal))));
  });
  const double both = length(area_vector_of(shared));
  return both / (length(normal) + length(area_vector_of(b.polygon)) - both);
}

double overlap_of(const Pillar& a, const Pillar& b) { return distance(a.foot, b.foot) < 0.3 ? 1 : 0; }

// A match of 0.7 is with one partner at most.
struct Score {
  double matched = 0;
  double real = 0;
  double found = 0;

  template <typename Item>
  void add(const std::vector<Item>& truth, const std::vector<Item>& inferred) {
    real += static_cast<double>(truth.size());
    found += static_cast<double>(inferred.size());
    for (const Item& item : truth)
      matched +=
          std::ranges::any_of(inferred, [&](const Item& other) { return overlap_of(item, other) >= 0.7; }) ? 1 : 0;
  }
};

std::vector<Pillar> pillars_of(const RoomGraph& graph) {
  std::vector<Pillar> pillars;
  for (const Room& room : graph.rooms) std::ranges::copy(room.pillars, std::back_inserter(pillars));
  return pillars;
}

// All solids are one nameless mesh, so a door is a wall like any other, and there is no marker.
TEST(Inference, FindsTheRoomsGatesAndColumnsOfAMergedDungeon) {
  std::map<std::string, Score> scores;
  for_each_seed(4, [&](Random& random) {
    const Level made = level_of(dungeon_request(random));
    Level merged{.meshes = {{}}};
    for (const Mesh& mesh : made.meshes) {
      if (mesh.surface.stops_bodies) append(merged.meshes[0].shape, mesh.shape);
    }
    const RoomGraph inferred = rooms_of(merged, World(merged), {});
    scores["rooms"].add(made.room_graph->rooms, inferred.rooms);
    scores["gates"].add(made.room_graph->portals, inferred.portals);
    scores["columns"].add(pillars_of(*made.room_graph), pillars_of(inferred));
  });
  for (const auto& [name, score] : scores) {
    fmt::print("{}: {} real, recall {:.3f}, precision {:.3f}\n", name, score.real, score.matched / score.real,
               score.matched / score.found);
    EXPECT_GE(score.matched / std::max(score.real, score.found), 0.9) << name;
  }
}

}  // namespace
}  // namespace levelproof::test
