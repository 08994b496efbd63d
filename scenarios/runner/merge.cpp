#include "scenarios/runner/merge.h"

#include "scenarios/runner/schedule.h"

namespace levelproof {
namespace {

template <typename Item>
void move_onto(std::vector<Item>& whole, std::vector<Item>& part) {
  std::ranges::move(part, std::back_inserter(whole));
}

// `reach` raises these doubts itself. Without it, the first check that follows the player does.
void doubt_if_unplayable(const Level& level, Report& report) {
  const auto count = [&](MarkerKind kind) {
    return std::ranges::count_if(level.markers,
                                 [&](const Marker& m) { return m.kind == kind && m.body == player_body; });
  };
  const auto spawns = count(MarkerKind::Spawn);
  const auto targets = spawns - 1 + count(MarkerKind::Goal) + count(MarkerKind::Item) + count(MarkerKind::Key) +
                       count(MarkerKind::Switch) + std::ranges::count(level.volumes, VolumeKind::Room, &Volume::kind);
  const auto has_run = [](const auto& earlier) { return earlier.second != Verdict::NotChecked; };
  if (std::ranges::any_of(report.checks, has_run) || (spawns > 0 && targets > 0)) return;
  report.doubts.push_back(
      {.message = spawns == 0 ? "the level has no spawn, so what the player sees is a guess; give --spawn X,Y,Z"
                              : "the level has nothing to reach; name a node `goal`, or give --goal X,Y,Z",
       .kind = spawns == 0 ? DoubtKind::NoSpawn : DoubtKind::NoTarget});
}

}  // namespace

bool add_result(const Level& level, CheckResult&& result, Report& report) {
  // This names every member, so it stops compiling if CheckResult gains one.
  auto& [why_not_checked, findings, doubts, notes, metrics, targets, views, recordings, ground_layers, follows_player,
         add_details] = result;
  for (Finding& finding : findings) {
    if (finding.view >= 0) finding.view += static_cast<int>(report.views.size());
    if (finding.recording >= 0) finding.recording += static_cast<int>(report.recordings.size());
  }
  move_onto(report.findings, findings);
  move_onto(report.doubts, doubts);
  move_onto(report.views, views);
  move_onto(report.recordings, recordings);
  move_onto(report.layers.ground, ground_layers);
  for (const auto& [name, value] : metrics) report.metrics[name] = value;
  const auto earlier_targets = std::ssize(report.targets);
  for (TargetResult& target : targets) {
    const auto last = report.targets.begin() + earlier_targets;
    const auto listed = std::find_if(report.targets.begin(), last,
                                     [&](const TargetResult& other) { return is_same_target(other, target); });
    (listed == last ? report.targets.emplace_back() : *listed) = std::move(target);
  }
  for (const Note& note : notes) report.notes.push_back(note.message);
  if (!report.layers.checks.empty()) {
    move_onto(report.layers.checks.back().notes, notes);
    report.layers.checks.back().why_not_checked = why_not_checked;
  }
  if (follows_player) doubt_if_unplayable(level, report);
  if (add_details) add_details(report);
  return why_not_checked.empty();
}

bool CheckFunction::operator()(const CheckContext& context, Report& report) const {
  if (const auto* examine = std::get_if<ExamineFunction>(this))
    return add_result(context.level, (*examine)(context), report);
  return std::get<1>(*this)(context, report);
}

void add_shared_layers(const Workspace& workspace, Report& report) {
  report.layers.rooms =
      workspace.known_rooms() != nullptr ? workspace.known_rooms()->graph : workspace.level().room_graph;
  if (!report.ground.empty() || workspace.known_ground() == nullptr) return;
  GroundLayer layer{.measure = "state", .subject = std::string(player_body)};
  for (const GroundPatch& patch : workspace.known_ground()->patches)
    layer.squares.push_back({patch.centre, patch.size, static_cast<float>(patch.state)});
  report.layers.ground.push_back(std::move(layer));
}

}  // namespace levelproof
