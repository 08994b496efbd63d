// Describes how a level file was imported, as text or JSON, for the `inspect` command.
#pragma once

#include <string>

#include "level/level.h"
#include "scenarios/reach/wrong_frame.h"

namespace levelproof {

// The level's import notes, followed by the messages of its doubts.
[[nodiscard]] std::vector<std::string> notes_of(const Level& level);

[[nodiscard]] std::string inspection_text(const Level& level, const RoomGraph& graph, const FrameWarnings& doubts);
[[nodiscard]] std::string inspection_json(const Level& level, const RoomGraph& graph, const FrameWarnings& doubts);
// The text of rooms.json: the graph in its stored form, and the category and room of each object.
[[nodiscard]] std::string rooms_json(const Level& level, const RoomGraph& graph);
// "20 rooms, 22 passages, 44 portals, 61 columns (declared)"
[[nodiscard]] std::string tally_of(const RoomGraph& graph);

}  // namespace levelproof
