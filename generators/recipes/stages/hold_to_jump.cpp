// Shortens the gaps and rises that the profile's player could not take.
#include "generators/recipes/stage.h"
#include "level/jump.h"

namespace levelproof::stages {
namespace {

void hold_to_jump(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  if (draft.platforms.empty()) throw InputError("it needs a chain, from `platforms`");
  const Body& body = draft.body;
  const double share = settings.number("share");
  for (Platform& platform : draft.platforms) {
    platform.rise = std::clamp(platform.rise, -share * body.max_drop, share * std::max(body.jump_height, body.step));
    // A body that cannot jump gets only what it can walk.
    platform.gap = body.jump_height > 0 ? std::min(platform.gap, share * jump_range(body, platform.rise)) : 0;
  }
}

}  // namespace

StageKind hold_to_jump_stage() {
  return {"hold_to_jump",
          "holds each gap, rise and drop to the jump of the profile's player",
          {number_parameter("share", 0.85, 0.1, 1, "of the most that the body can do")},
          hold_to_jump,
          Scope::Whole,
          true};
}

}  // namespace levelproof::stages
