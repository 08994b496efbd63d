// Reads and writes a room graph as JSON, in the format that docs/rooms.md describes.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "level/level.h"

namespace levelproof {

// The member of a glTF scene's extras that holds the graph.
inline constexpr const char* room_graph_key = "levelproof_rooms";
inline constexpr int room_graph_format = 1;

// Positions are converted to the file coordinates of `frame`.
[[nodiscard]] nlohmann::ordered_json write_room_graph(const RoomGraph& graph, const Frame& frame = {});
// The same, as `Scene::room_graph` holds it.
[[nodiscard]] std::string room_graph_text(const RoomGraph& graph);

// Converts from the file coordinates of `frame` to level space. Derived fields, such as bounds, are left unset. Throws
// an InputError that names the member and the cause.
[[nodiscard]] RoomGraph read_room_graph(const std::string& text, const Frame& frame = {});

}  // namespace levelproof
