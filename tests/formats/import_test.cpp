#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "formats/importers.h"
#include "level/mesh/topology.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::ThrowsMessage;

// A GLB whose mesh 0 is the unit cube and whose mesh 1 has one of its triangles.
class Glb {
 public:
  explicit Glb(const json& nodes) {
    const Shape cube = box_shape({{0, 0, 0}, {1, 1, 1}});
    std::vector<float> xyz;
    for (const Vec3& v : cube.vertices)
      xyz.insert(xyz.end(), {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)});
    std::vector<std::uint32_t> indices;
    for (const auto& corners : cube.triangles) indices.insert(indices.end(), corners.begin(), corners.end());
    add_accessor(xyz, "VEC3", 3);
    add_mesh(0, add_accessor(indices, "SCALAR", 1));
    add_mesh(0, add_accessor(std::vector<std::uint32_t>{0, 1, 2}, "SCALAR", 1));
    document["nodes"] = nodes;
  }

  template <typename Number>
  int add_accessor(const std::vector<Number>& values, const char* type, std::size_t width) {
    const std::size_t size = values.size() * sizeof(Number);
    document["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", data_.size()}, {"byteLength", size}});
    data_.append(reinterpret_cast<const char*>(values.data()), size);
    const int index = static_cast<int>(document["accessors"].size());
    document["accessors"].push_back({{"bufferView", index},
                                     {"componentType", std::is_integral_v<Number> ? 5125 : 5126},
                                     {"count", values.size() / width},
                                     {"type", type}});
    return index;
  }

  void add_mesh(int positions, int indices, int mode = 4) {
    document["meshes"].push_back(
        {{"primitives", {{{"attributes", {{"POSITION", positions}}}, {"indices", indices}, {"mode", mode}}}}});
  }

  [[nodiscard]] std::string bytes() {
    document["buffers"] = {{{"byteLength", data_.size()}}};
    std::string text = document.dump();
    text.append((4 - text.size() % 4) % 4, ' ');
    const auto word = [](std::size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
    return std::string("glTF")
        .append(word(2))
        .append(word(28 + text.size() + data_.size()))
        .append(word(text.size()))
        .append("JSON")
        .append(text)
        .append(word(data_.size()))
        .append("BIN\0", 4)
        .append(data_);
  }

  [[nodiscard]] Level level() { return assemble_level(import_gltf({"test.glb", bytes()}), {}); }

  json document{{"asset", {{"version", "2.0"}}}};

 private:
  std::string data_;
};

Level obj(const std::string& text) { return assemble_level(import_obj({"test.obj", text}), {}); }

TEST(Gltf, AppliesTheHierarchyAndKeepsMirroredFacesOutwards) {
  const Level level = Glb(R"([{"translation": [10, 0, 0], "rotation": [0, 0.70710678, 0, 0.70710678], "children": [1]},
                              {"mesh": 0, "matrix": [-2,0,0,0, 0,1,0,0, 0,0,1,0, 0,5,0,1]}])"_json)
                          .level();
  const Box bounds = bounds_of(level.meshes.at(0).shape);
  EXPECT_LT(distance(bounds.min, {10, 5, 0}) + distance(bounds.max, {11, 6, 2}), 1e-6);
  EXPECT_THAT(find_shells(welded(level.meshes[0].shape)).volumes, testing::ElementsAre(testing::DoubleNear(2, 1e-6)));
}

TEST(Gltf, StripsAndFansFaceOneWay) {
  Glb file(R"([{"mesh": 2}, {"mesh": 3}, {"mesh": 4}])"_json);
  file.add_mesh(0, file.add_accessor(std::vector<std::uint32_t>{0, 1, 2, 3}, "SCALAR", 1), 5);
  file.add_mesh(0, file.add_accessor(std::vector<std::uint32_t>{0, 1, 3, 2}, "SCALAR", 1), 6);
  file.add_mesh(0, 1, 1);
  const Level level = file.level();
  ASSERT_EQ(level.meshes.size(), 2U);
  for (const Mesh& mesh : level.meshes) {
    EXPECT_EQ(area_of(mesh.shape), 1);
    const std::vector<Vec3>& at = mesh.shape.vertices;
    for (const auto& [a, b, c] : mesh.shape.triangles) EXPECT_EQ(cross(at[b] - at[a], at[c] - at[a]).z, 1);
  }
}

TEST(Gltf, AppliesSparseValues) {
  Glb file(R"([{"mesh": 1}])"_json);
  const int indices = file.add_accessor(std::vector<std::uint32_t>{1}, "SCALAR", 1);
  const int values = file.add_accessor(std::vector<float>{7, 0, 0}, "VEC3", 3);
  file.document["accessors"][0]["sparse"] = {{"count", 1},
                                             {"indices", {{"bufferView", indices}, {"componentType", 5125}}},
                                             {"values", {{"bufferView", values}}}};
  EXPECT_EQ(area_of(file.level().meshes.at(0).shape), 3.5);
}

TEST(Gltf, ReadsLightsAndIgnoresImages) {
  Glb file(
      R"([{"name": "Key Light", "translation": [1, 2, 3], "extensions": {"KHR_lights_punctual": {"light": 0}}}])"_json);
  file.document["extensions"] =
      R"({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 40, "range": 6}]}})"_json;
  file.document["images"] = R"([{"uri": "gone.png"}, {"uri": "data:image/webp;base64,AAAA"}])"_json;
  file.document["extensionsRequired"] = {"EXT_texture_webp"};
  const Level level = file.level();
  ASSERT_EQ(level.lights.size(), 1U);
  EXPECT_EQ(std::tuple(level.lights[0].position, level.lights[0].intensity, level.lights[0].range),
            std::tuple(Vec3{1, 2, 3}, 40, 6));
  EXPECT_TRUE(level.markers.empty());
}

TEST(Gltf, RefusesEveryTruncation) {
  const std::string whole = Glb(R"([{"mesh": 0}])"_json).bytes();
  for (std::size_t size = 1; size < whole.size(); size += 7) {
    EXPECT_THROW((void)import_gltf({"test.glb", whole.substr(0, size)}), InputError) << size;
  }
}

TEST(Gltf, NamesTheCauseOfARefusal) {
  const std::vector<std::tuple<const char*, json, const char*>> faults{
      {"/accessors/0/count", 9, "past the end"},
      {"/accessors/0/count", 7, "uses vertex 7"},
      {"/accessors/1/byteOffset", 1ULL << 62U, "past the end"},
      {"/nodes/0/mesh", 9, "mesh 9"},
      {"/nodes/1/children", {0}, "ancestor"},
      {"/nodes/0/scale", {1, 2}, "3 numbers"},
      {"/nodes/0/scale", {1e308, 1e308, 1e308}, "finite"},
      {"/extensionsRequired", {"ACME_mesh_folding"}, "ACME_mesh_folding"},
  };
  for (const auto& [pointer, value, cause] : faults) {
    Glb file(R"([{"mesh": 0, "children": [1]}, {"mesh": 0, "scale": [9, 9, 9]}])"_json);
    file.document["scenes"] = R"([{"nodes": [0]}])"_json;
    file.document[json::json_pointer(pointer)] = value;
    EXPECT_THAT([&] { (void)file.level(); }, ThrowsMessage<InputError>(HasSubstr(cause))) << pointer;
  }
}

TEST(Obj, ConcavePolygonKeepsItsDoorway) {
  const Level level =
      obj("v 0 0 0\nv 2 0 0\nv 2 2 0\nv 3 2 0\nv 3 0 0\nv 5 0 0\nv 5 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 8\n");
  EXPECT_DOUBLE_EQ(area_of(level.meshes.at(0).shape), 13);
}

TEST(Obj, ReadsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv 0 0 2\r\nf 1 2 3\r\n\r\n", "v 0 0 0\rv 2 0 0\rv 0 0 2\rf -3 -2 -1",
        "mtllib gone.mtl\n  v\t0 0 0\nv +2e0 0 0 # corner\nv 0 0 2\nusemtl a\nf 1 \\\n2 3 # floor\n"}) {
    EXPECT_EQ(area_of(obj(text).meshes.at(0).shape), 2) << text;
  }
}

TEST(Obj, LineMayBeContinuedTwice) {
  EXPECT_EQ(area_of(obj("v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nf 1 2 \\\n3 \\\n4\n").meshes.at(0).shape), 4);
}

TEST(Obj, ObjectsAndTheirGroupsBothKeepTheirNames) {
  const Level level =
      obj("v 0 0 0\nv 1 0 0\nv 0 0 1\no item_gem\ng Cube\nf 1 2 3\ng Lid\nf 1 2 3\no Level\ng goal\nf 1 2 3\ng "
          "floor\nf 1 2 3\n");
  ASSERT_EQ(level.markers.size(), 2U);
  EXPECT_EQ(std::tuple(level.markers[0].name, level.markers[1].name), std::tuple("item_gem", "goal"));
  EXPECT_EQ(std::ranges::count_if(level.meshes, [](const Mesh& mesh) { return mesh.surface.stops_bodies; }), 1);
}

TEST(Naming, ALargeItemIsSolidAndCanBeTouchedAtItsFoot) {
  const Level level =
      Glb(R"([{"name": "item", "children": [1]}, {"name": "tower", "mesh": 0, "scale": [1, 12, 1]}])"_json).level();
  EXPECT_TRUE(level.meshes.at(0).surface.stops_bodies);
  EXPECT_THAT(level.markers.at(0).outline, testing::Contains(Vec3{1, 0, 1}));
}

TEST(Obj, NamesTheBrokenLine) {
  for (const char* line : {"v 1 2", "v 1,5 2 3", "v nan 0 0", "f 1 2", "f 1 2 4", "f 0 1 2", "f -4 1 2"}) {
    const std::string text = std::string("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n").append(line);
    EXPECT_THAT([&] { (void)obj(text); }, ThrowsMessage<InputError>(HasSubstr("line 5"))) << line;
  }
}

TEST(Naming, TheFirstWordDecides) {
  using enum MarkerKind;
  const std::vector<std::tuple<const char*, MarkerKind, const char*, const char*, const char*>> names{
      {"Spawn.001", Spawn, "player", "", ""},      {"spawn_team_Red_1", Spawn, "player", "red", ""},
      {"SPAWN bat (2)", Spawn, "bat", "", ""},     {"spawn_enemy_3", Spawn, "enemy", "", ""},
      {"Goal(Clone)", Goal, "player", "", ""},     {"item-gem", Item, "player", "", ""},
      {"key_small_2", Key, "player", "", "small"}, {"Key_C_3", Key, "player", "", ""},
      {"Door_Red.002", Door, "player", "", "red"}, {"link_lift_b (1)", Link, "player", "", "lift"}};
  for (const auto& [name, kind, body, team, id] : names) {
    const std::optional<Marker> marker = read_name(name, {"bat"}).marker;
    ASSERT_TRUE(marker) << name;
    EXPECT_EQ(std::tuple(marker->kind, marker->body, marker->team, marker->id), std::tuple(kind, body, team, id))
        << name;
  }
  for (const char* name :
       {"DoorFrame", "door_frame_2", "Items", "spawner", "my_goal", "keystone", "link_chain", "", "_"}) {
    EXPECT_FALSE(read_name(name, {}).marker) << name;
  }
}

TEST(Naming, OnlyAChildlessClosedConvexMeshIsARoom) {
  const Level level = Glb(R"([{"name": "room_hall", "mesh": 0, "scale": [2, 2, 2]}, {"name": "Room_04", "mesh": 1},
                              {"name": "room_parent", "mesh": 0, "children": [3]}, {"name": "x"},
                              {"name": "portal_1", "mesh": 0, "translation": [2, 0, 0]}])"_json)
                          .level();
  EXPECT_EQ(level.volumes.size(), 2U);
  EXPECT_EQ(level.meshes.size(), 2U);
  EXPECT_THAT(level.room_graph.value().portals.at(0).rooms, testing::ElementsAre(0));

  Shape dented = box_shape({{0, 0, 0}, {1, 1, 1}});
  dented.vertices[7] = {0.6, 0.6, 0.6};
  EXPECT_FALSE(is_closed_and_convex(dented));
}

TEST(Naming, ChildrenInheritAndRepeatedNamesGetTheirPath) {
  const Level level = Glb(R"([{"name": "nocol_bush", "children": [1]}, {"name": "leaf", "mesh": 0},
      {"name": "wall-colonly", "mesh": 0}, {"name": "door_red", "extras": {"locked": 1}, "children": [4]},
      {"name": "door_handle", "mesh": 0}, {"name": "A", "children": [6, 7]}, {"name": "item", "mesh": 0}, {"name": "item"},
      {"name": "Cube", "extras": {"levelproof": "goal"}}])"_json)
                          .level();
  std::vector<std::tuple<bool, bool, int>> meshes;
  for (const Mesh& mesh : level.meshes) meshes.emplace_back(mesh.drawn, mesh.surface.stops_bodies, mesh.door);
  EXPECT_EQ(meshes, (decltype(meshes){{true, false, -1}, {false, true, -1}, {true, true, 0}, {true, false, -1}}));
  std::vector<std::string> names;
  for (const Marker& marker : level.markers) names.push_back(marker.name);
  EXPECT_THAT(names, testing::ElementsAre("door_red", "A/item", "A/item#2", "Cube"));
  EXPECT_TRUE(level.markers[0].locked);
}

}  // namespace
}  // namespace levelproof
