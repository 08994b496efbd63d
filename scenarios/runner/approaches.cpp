#include "scenarios/runner/approaches.h"

#include <fmt/core.h>

#include "level/positions.h"
#include "scenarios/runner/playback.h"

namespace levelproof {
namespace {

constexpr std::size_t max_approaches = 10;

// The approach is walked with all doors open, which would mislead if the obstacle is a locked door.
bool wants_approach(const Finding& finding) {
  return finding.code == "unreachable" && finding.body == player_body && finding.recording < 0 && finding.cause &&
         finding.cause->kind != CauseKind::Locked;
}

}  // namespace

void record_approaches(Workspace& workspace, Report& report) {
  if (workspace.known_ground() == nullptr) return;
  std::vector<const Finding*> done;
  for (Finding& finding : report.findings) {
    if (!wants_approach(finding)) continue;
    const Vec3& obstacle = finding.cause->position;
    const auto same = std::ranges::find(done, obstacle, [](const Finding* other) { return other->cause->position; });
    if (same != done.end()) {
      finding.recording = (*same)->recording;
      finding.moment = (*same)->moment;
    } else if (done.size() < max_approaches) {
      done.push_back(&finding);
      Recording recording = playback_of(workspace, report, finding).recording;
      if (recording.tracks.empty()) continue;
      recording.name = fmt::format("the way to the obstacle at {}", format_position(report.frame, obstacle));
      finding.recording = static_cast<int>(report.recordings.size());
      finding.moment = recording.interval * static_cast<double>(recording.tracks.front().frames.size() - 1);
      report.recordings.push_back(std::move(recording));
    }
  }
}

}  // namespace levelproof
