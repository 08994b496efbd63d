// Says why a game's own controller leaves a level undecided.
#include <fmt/format.h>

#include "agents/character/game_controller.h"
#include "scenarios/reach/stages.h"

namespace levelproof {

void doubt_game_controller(Reach& reach) {
  if (reach.controller().is_built_in()) return;
  const World& world = reach.workspace.world();
  std::vector<Doubt>& doubts = reach.output.doubts;
  // These come first, since they are the cause of the rest.
  if (const std::vector<std::string_view> unknown = unknown_to_game_controller(world); !unknown.empty()) {
    doubts.insert(doubts.begin(), {.message = fmt::format("your controller cannot play the level's {}, so its routes "
                                                          "keep off them and nothing is ruled out; check this level "
                                                          "with the built-in controller and a fitted profile",
                                                          fmt::join(unknown, " and ")),
                                   .kind = DoubtKind::Unsupported});
  } else if (const std::optional<Vec3>& point = reach.solver->audit().breach()) {
    doubts.insert(doubts.begin(),
                  {.position = point,
                   .message = fmt::format("your controller gets to {}, which is higher, further or tighter than the "
                                          "profile allows, so nothing is ruled out; make body.player as able as it is",
                                          reach.at(*point)),
                   .kind = DoubtKind::Unproven});
  }
  const auto holds_it = [&](const Medium& medium) { return medium.speed_of(reach.controller().body()) > 0; };
  if (std::ranges::any_of(world.zones().media(), holds_it)) {
    reach.output.notes.push_back(
        {NoteKind::LeftOut, "your controller does not swim or climb, so what takes that is undecided"});
  }
}

}  // namespace levelproof
