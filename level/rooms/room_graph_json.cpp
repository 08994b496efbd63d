#include "level/rooms/room_graph_json.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/polygon_2d.h"
#include "level/mesh/polygon.h"
#include "level/rooms/build_graph.h"

namespace levelproof {
namespace {

using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

constexpr double largest_number = 1e9;
constexpr double min_area_m2 = 1e-6;
constexpr double min_upright_normal_y = 0.05;
constexpr std::size_t max_corners = 10'000;
constexpr double max_warp_m = 0.05;
constexpr double farthest_portal_m = 5;

// A JSON value, with its path for error messages.
class Member {
 public:
  Member(const Json& json, std::string path, const Frame& frame) : json_(json), path_(std::move(path)), frame_(frame) {}

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(fmt::format("{} must be {}", path_, expected));
  }

  [[nodiscard]] bool is_null() const { return json_.is_null(); }
  [[nodiscard]] bool has(const char* key) const { return json_.contains(key) && !json_[key].is_null(); }

  Member operator[](const char* key) const {
    if (!json_.is_object()) refuse("an object");
    if (!has(key)) throw InputError(fmt::format("{} has no `{}`", path_, key));
    return {json_[key], fmt::format("{}.{}", path_, key), frame_};
  }

  template <typename Read>
  [[nodiscard]] auto list(const Read& read) const {
    if (!json_.is_array()) refuse("a list");
    std::vector<std::invoke_result_t<Read, Member>> items;
    for (const Json& item : json_)
      items.push_back(std::invoke(read, Member(item, fmt::format("{}[{}]", path_, items.size()), frame_)));
    return items;
  }

  template <typename Read>
  [[nodiscard]] auto optional_list(const char* key, const Read& read) const {
    return has(key) ? (*this)[key].list(read) : std::vector<std::invoke_result_t<Read, Member>>{};
  }

  [[nodiscard]] std::string text() const {
    if (!json_.is_string()) refuse("text");
    return json_.get<std::string>();
  }

  [[nodiscard]] double number() const {
    if (!json_.is_number() || std::abs(json_.get<double>()) > largest_number) refuse("a number of a usable size");
    return json_.get<double>();
  }

  [[nodiscard]] double offset() const { return number() * frame_.scale; }

  [[nodiscard]] double size() const {
    if (number() <= 0) refuse("above 0");
    return offset();
  }

  [[nodiscard]] Vec3 point() const {
    if (!json_.is_array() || json_.size() != 3) refuse("a point, [x, y, z]");
    const std::vector<double> xyz = list(&Member::number);
    return frame_.to_level({xyz[0], xyz[1], xyz[2]});
  }

  [[nodiscard]] std::vector<Vec3> polygon() const {
    std::vector<Vec3> corners = list(&Member::point);
    if (corners.size() > max_corners || length(area_vector_of(corners)) < min_area_m2)
      refuse(fmt::format("a polygon with an area, and 3 to {} corners in order round it", max_corners));
    return corners;
  }

  [[nodiscard]] Plane plane() const {
    if (!json_.is_array() || json_.size() != 4) refuse("a plane, [x, y, z, offset]");
    const std::vector<double> numbers = list(&Member::number);
    const Vec3 normal = Frame{1, frame_.up_axis, frame_.mirrored}.to_level({numbers[0], numbers[1], numbers[2]});
    // A normal that is of unit length already must read back as the same numbers.
    const double size = std::abs(length(normal) - 1) < 1e-9 ? 1 : length(normal);
    if (size == 0) refuse("a plane whose normal is not zero");
    return {normal / size, numbers[3] * frame_.scale / size};
  }

  // Reads a plane that is not vertical, and flips it unless its normal's y has the sign of `upwards` (1 or -1).
  [[nodiscard]] Plane non_vertical_plane(double upwards) const {
    const Plane read = plane();
    if (std::abs(read.normal.y) < min_upright_normal_y) refuse("a plane that is not upright; is --up right?");
    return read.normal.y * upwards > 0 ? read : Plane{-read.normal, -read.offset};
  }

 private:
  const Json& json_;
  std::string path_;
  const Frame& frame_;
};

Wall read_wall(const Member& wall) {
  const Vec3 from = wall["from"].point();
  const Vec3 to = wall["to"].point();
  return {from, to, wall.has("plane") ? wall["plane"].plane() : Plane::through(from, normalized(left_of(to - from)))};
}

Pillar read_pillar(const Member& column) {
  return {column["foot"].point(), column["radius"].size(), column["height"].size()};
}

Stairs read_stairs(const Member& stairs) {
  const auto read_tread = [](const Member& step) { return Tread{step["outline"].polygon(), step["plane"].plane()}; };
  return {stairs["steps"].list(read_tread),
          stairs["incline"].non_vertical_plane(1),
          stairs["lower_base"].non_vertical_plane(1),
          stairs["upper_base"].non_vertical_plane(1),
          stairs["lower_transition"].non_vertical_plane(1),
          stairs["upper_transition"].non_vertical_plane(1)};
}

HeightMap read_height_map(const Member& map) {
  const auto read_height = [](const Member& h) { return h.is_null() ? std::nullopt : std::optional(h.offset()); };
  HeightMap read{map["origin"].point(), map["cell_size"].size(), static_cast<int>(map["columns"].number()),
                 map["heights"].list(read_height)};
  if (read.columns < 1 || read.heights.size() % read.columns != 0)
    map["columns"].refuse("a count that divides the number of heights");
  return read;
}

RoomKind read_kind(const Member& word) {
  for (const RoomKind kind : {RoomKind::Chamber, RoomKind::Tunnel, RoomKind::Stairs}) {
    if (word.text() == name_of(kind)) return kind;
  }
  word.refuse(R"("chamber", "tunnel" or "stairs")");
}

Room read_room(const Member& json) {
  Room room{.name = json["name"].text(),
            .outline = json["outline"].polygon(),
            .walls = json.optional_list("walls", read_wall),
            .pillars = json.optional_list("columns", read_pillar),
            .stairs = json.optional_list("stairs", read_stairs)};
  if (signed_area_xz(room.outline) < 0) std::ranges::reverse(room.outline);
  const Vec3 normal = normalized(area_vector_of(room.outline));
  if (normal.y < min_upright_normal_y) json["outline"].refuse("a polygon on the floor, not upright; is --up right?");
  if (json.has("kind")) room.kind = read_kind(json["kind"]);
  if (json.has("height_map")) room.height_map = read_height_map(json["height_map"]);
  const Vec3 middle = mean_of(room.outline);
  room.floor = json.has("floor") ? json["floor"].non_vertical_plane(1) : Plane::through(middle, normal);
  room.ceiling = !json.has("ceiling") ? Plane::through(middle + up(json["height"].size()), -room.floor.normal)
                                      : json["ceiling"].non_vertical_plane(-1);
  if (room.ceiling.height_at(middle) <= room.floor.height_at(middle)) json["ceiling"].refuse("above the floor");
  return room;
}

void validate_portal(const Member& json, const Portal& portal, const RoomGraph& graph) {
  if (std::set(portal.rooms.begin(), portal.rooms.end()).size() < portal.rooms.size())
    json["rooms"].refuse("different rooms");
  const Plane plane = Plane::through(mean_of(portal.polygon), normalized(area_vector_of(portal.polygon)));
  if (std::ranges::any_of(portal.polygon,
                          [&](const Vec3& corner) { return std::abs(plane.distance_to(corner)) > max_warp_m; }))
    json["polygon"].refuse("flat");
  for (const int index : portal.rooms) {
    const Room& room = graph.rooms[index];
    const auto is_at_room = [&](const Vec3& corner) {
      return encloses(room.outline, corner) || distance_to_outline(room.outline, corner) < farthest_portal_m;
    };
    if (!is_at_room(mean_of(portal.polygon)) && std::ranges::none_of(portal.polygon, is_at_room))
      json["polygon"].refuse(fmt::format("within {} m of '{}'", farthest_portal_m, room.name));
  }
}

class Writer {
 public:
  Writer(const RoomGraph& graph, const Frame& frame) : graph_(graph), frame_(frame) {}

  [[nodiscard]] OrderedJson write() const {
    return {{"format", room_graph_format}, {"rooms", list(graph_.rooms)}, {"portals", list(graph_.portals)}};
  }

 private:
  template <typename Item>
  [[nodiscard]] OrderedJson list(const std::vector<Item>& items) const {
    OrderedJson json = OrderedJson::array();
    for (const Item& item : items) json.push_back(of(item));
    return json;
  }

  [[nodiscard]] double size(double metres) const { return metres / frame_.scale; }

  // Adding zero turns -0 into 0.
  [[nodiscard]] static OrderedJson triple(const Vec3& v) {
    return OrderedJson::array({v.x + 0.0, v.y + 0.0, v.z + 0.0});
  }
  [[nodiscard]] OrderedJson of(const Vec3& point) const { return triple(frame_.to_file(point)); }
  [[nodiscard]] OrderedJson direction(const Vec3& unit) const {
    return triple(Frame{1, frame_.up_axis, frame_.mirrored}.to_file(unit));
  }

  [[nodiscard]] OrderedJson of(const Plane& plane) const {
    OrderedJson json = direction(plane.normal);
    json.push_back(size(plane.offset) + 0.0);
    return json;
  }

  [[nodiscard]] OrderedJson of(const Wall& wall) const {
    return {{"from", of(wall.from)}, {"to", of(wall.to)}, {"plane", of(wall.plane)}};
  }

  [[nodiscard]] OrderedJson of(const Pillar& pillar) const {
    return {{"foot", of(pillar.foot)}, {"radius", size(pillar.radius)}, {"height", size(pillar.height)}};
  }

  [[nodiscard]] OrderedJson of(const Tread& tread) const {
    return {{"outline", list(tread.outline)}, {"plane", of(tread.plane)}};
  }

  [[nodiscard]] OrderedJson of(const Stairs& stairs) const {
    return {{"steps", list(stairs.steps)},
            {"incline", of(stairs.incline)},
            {"lower_base", of(stairs.lower_base)},
            {"upper_base", of(stairs.upper_base)},
            {"lower_transition", of(stairs.lower_transition)},
            {"upper_transition", of(stairs.upper_transition)}};
  }

  [[nodiscard]] OrderedJson of(const HeightMap& map) const {
    OrderedJson heights = OrderedJson::array();
    for (const std::optional<double>& height : map.heights)
      heights.push_back(height ? OrderedJson(size(*height)) : OrderedJson());
    return {
        {"origin", of(map.origin)}, {"cell_size", size(map.cell_size)}, {"columns", map.columns}, {"heights", heights}};
  }

  [[nodiscard]] OrderedJson of(const Room& room) const {
    Box bounds;
    for (const Vec3& corner : {room.bounds.min, room.bounds.max}) bounds.add(frame_.to_file(corner));
    OrderedJson json{{"name", room.name},
                     {"kind", name_of(room.kind)},
                     {"outline", list(room.outline)},
                     {"floor", of(room.floor)},
                     {"ceiling", of(room.ceiling)},
                     {"walls", list(room.walls)},
                     {"columns", list(room.pillars)},
                     {"stairs", list(room.stairs)},
                     {"portals", OrderedJson::array()},
                     {"bounds", OrderedJson::array({triple(bounds.min), triple(bounds.max)})},
                     {"box",
                      {{"centre", of(room.box.centre)},
                       {"axis", direction(room.box.axis)},
                       {"half_size", triple(room.box.half_size / frame_.scale)}}},
                     {"sphere", {{"centre", of(room.sphere.centre)}, {"radius", size(room.sphere.radius)}}}};
    for (const int portal : room.portals) json["portals"].push_back(graph_.portals[portal].name);
    if (!room.height_map.heights.empty()) json["height_map"] = of(room.height_map);
    return json;
  }

  [[nodiscard]] OrderedJson of(const Portal& portal) const {
    OrderedJson json{{"name", portal.name},
                     {"rooms", OrderedJson::array()},
                     {"polygon", list(portal.polygon)},
                     {"plane", of(portal.plane)}};
    for (const int room : portal.rooms) json["rooms"].push_back(graph_.rooms[room].name);
    if (!portal.door.empty()) json["door"] = portal.door;
    return json;
  }

  const RoomGraph& graph_;
  const Frame& frame_;
};

}  // namespace

OrderedJson write_room_graph(const RoomGraph& graph, const Frame& frame) { return Writer(graph, frame).write(); }

std::string room_graph_text(const RoomGraph& graph) { return write_room_graph(graph).dump(); }

RoomGraph read_room_graph(const std::string& text, const Frame& frame) {
  const Json document = Json::parse(text, nullptr, false);
  const Member root(document, room_graph_key, frame);
  if (root["format"].number() != room_graph_format)
    root["format"].refuse(fmt::format("{}; a higher one needs a newer levelproof", room_graph_format));

  std::map<std::string, int> by_name;
  RoomGraph graph{root["rooms"].list([&](const Member& json) {
    Room room = read_room(json);
    if (!by_name.try_emplace(room.name, by_name.size()).second) json["name"].refuse("a name that no other room has");
    return room;
  })};
  const auto read_link = [&](const Member& name) {
    if (!by_name.contains(name.text())) name.refuse(fmt::format("the name of a room, and '{}' is none", name.text()));
    return by_name.at(name.text());
  };
  std::set<std::string> names;
  graph.portals = root.optional_list("portals", [&](const Member& json) {
    Portal portal{.name = json["name"].text(),
                  .rooms = json["rooms"].list(read_link),
                  .polygon = json["polygon"].polygon(),
                  .door = json.has("door") ? json["door"].text() : ""};
    if (!names.insert(portal.name).second) json["name"].refuse("a name that no other portal has");
    validate_portal(json, portal, graph);
    return portal;
  });
  graph.is_inferred = root.has("inferred") && document["inferred"] == true;
  return graph;
}

}  // namespace levelproof
