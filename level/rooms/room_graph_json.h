// The stored form of a room graph, which docs/rooms.md describes.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "level/level.h"

namespace levelproof {

// The member of a glTF scene's extras that holds it.
inline constexpr const char* room_graph_key = "levelproof_rooms";
inline constexpr int room_graph_format = 1;

// In the coordinates of the frame's file.
[[nodiscard]] nlohmann::ordered_json write_room_graph(const RoomGraph& graph, const Frame& frame = {});
// The same, as `Scene::room_graph` holds it.
[[nodiscard]] std::string room_graph_text(const RoomGraph& graph);

// In the level's space, and not yet complete. The text is in the coordinates of the frame's file. Throws an InputError
// that names the member and the cause.
[[nodiscard]] RoomGraph read_room_graph(const std::string& text, const Frame& frame = {});

}  // namespace levelproof
