// Implements `inspect`, which says what was understood of a level file, and can write its room graph.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/files.h"
#include "core/text.h"
#include "reports/images/room_map.h"
#include "reports/text/inspection.h"
#include "sim/rooms/room_inference.h"

namespace levelproof {

ExitCode run_inspect(const Options& options) {
  const Profile profile = profile_of(options);
  const Level level = level_of(options, profile);
  if (!options.out.empty()) make_folder(options.out);
  const World world(level);
  const FrameWarnings doubts = detect_wrong_frame(level, world, profile.player());
  const RoomGraph rooms = rooms_of(level, world, profile.player());
  fmt::print("{}", options.json ? inspection_json(level, rooms, doubts) : inspection_text(level, rooms, doubts));
  if (options.out.empty()) return ExitPass;
  const std::filesystem::path graph_file = std::filesystem::path(options.out) / "rooms.json";
  const std::filesystem::path picture_file = std::filesystem::path(options.out) / "rooms.png";
  write_file(graph_file, rooms_json(level, rooms));
  write_file(picture_file, rooms_png(level, rooms));
  if (!options.json)
    fmt::print("rooms:   {}\npicture: {}\n", printable(graph_file.string()), printable(picture_file.string()));
  return ExitPass;
}

}  // namespace levelproof
