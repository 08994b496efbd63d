#include "scenarios/runner/check_account.h"

#include "scenarios/shared/workspace.h"

namespace levelproof {
namespace {

std::string why_idle(const std::string& check) {
  const std::map<std::string, std::string> reasons{
      {"geometry", "the player has no ground to see the level from"},
      {"creatures", "no creature has a spawn, or a place where it could be put"},
      {"camera", "the player has nowhere to go"},
      {"portals", "it needs rooms that the level declares, and that the player gets into"},
      {"lighting", "the level has no lights"},
      {"budget", "nothing is drawn, or no device sets a limit that could be checked"},
      {"balance", "it needs two teams, or several spawns to play against each other"},
      {"streaming", "it needs a world in chunks, from a generator or --chunk-cmd"},
  };
  const auto found = reasons.find(check);
  return found == reasons.end() ? "the level gave it nothing to work on" : found->second;
}

}  // namespace

CheckAccount account_of(const Check& check, const Report& report, int first_doubt) {
  CheckAccount account{.name = check.name};
  if (report.checks.at(check.name) == Verdict::NotChecked) account.why_not_checked = why_idle(check.name);
  for (int doubt = first_doubt; doubt < std::ssize(report.doubts); ++doubt) account.doubts.push_back(doubt);
  for (const FindingCode& code : check.codes) {
    const auto has_it = [&](const Finding& found) { return found.check == check.name && found.code == code.code; };
    if (std::ranges::any_of(report.findings, has_it)) account.advice[code.code] = {code.meaning, code.remedy};
  }
  return account;
}

void keep_shared_layers(const Workspace& workspace, Report& report) {
  report.layers.rooms = workspace.known_rooms() ? workspace.known_rooms()->graph : workspace.level().room_graph;
  if (!report.ground.empty() || !workspace.open_ground) return;
  GroundLayer layer{.measure = "state", .subject = std::string(player_body)};
  layer.squares.reserve(workspace.open_ground->patches.size());
  for (const GroundPatch& patch : workspace.open_ground->patches)
    layer.squares.push_back({patch.centre, patch.size, static_cast<float>(patch.state)});
  report.layers.ground.push_back(std::move(layer));
}

}  // namespace levelproof
