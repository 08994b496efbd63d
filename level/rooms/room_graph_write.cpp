// Writes a room graph as JSON.
#include <nlohmann/json.hpp>

#include "level/rooms/build_graph.h"
#include "level/rooms/room_graph_json.h"

namespace levelproof {
namespace {

using OrderedJson = nlohmann::ordered_json;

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

}  // namespace levelproof
