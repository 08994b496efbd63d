#include "scenarios/runner/identity.h"

#include <fmt/core.h>

#include <set>
#include <tuple>

#include "core/point_clusters.h"
#include "level/level_hash.h"
#include "metrics/findings/fingerprint.h"
#include "scenarios/check.h"

namespace levelproof {
namespace {

// What identifies a finding whose position or subject is only what a search happened to meet first.
enum class Anchor : std::uint8_t { Subject, Position, Room };

constexpr std::array<std::pair<std::string_view, Anchor>, 13> anchors{{
    {"over-budget", Anchor::Subject},
    {"unfair", Anchor::Subject},
    {"camera-blind", Anchor::Room},
    {"camera-clip", Anchor::Room},
    {"camera-cramped", Anchor::Room},
    {"camera-jitter", Anchor::Room},
    {"creature-stuck", Anchor::Room},
    {"dark-route", Anchor::Room},
    {"marginal", Anchor::Position},
    {"navmesh-mismatch", Anchor::Position},
    {"no-landing", Anchor::Room},
    {"no-room-to-turn", Anchor::Room},
    {"portal-missing", Anchor::Subject},
}};

// Further than the camera strays, or a serpent trails behind its head.
constexpr double surroundings_m = 10;
constexpr double same_trap_m = 0.7;

// A point on a floor or a wall may lie just outside its room.
constexpr std::array<Vec3, 6> room_probes_m{
    {{0, 0.5, 0}, {0, -0.5, 0}, {0.6, 0.5, 0}, {-0.6, 0.5, 0}, {0, 0.5, 0.6}, {0, 0.5, -0.6}}};

// An inferred room's number depends on all the others, so it is identified by its position.
std::string room_at(const Rooms& rooms, const Vec3& point) {
  for (const Vec3& offset : room_probes_m) {
    const int index = rooms.index.room_at(point + offset);
    if (index < 0) continue;
    const Room& room = rooms.graph.rooms[index];
    return rooms.graph.is_inferred ? "room " + coarse_position(horizontal(room.bounds.centre()) + up(room.bounds.min.y))
                                   : stable_name(room.name);
  }
  return coarse_position(point);
}

// Where the body ends up in a trap is a matter of chance, but the centre of the trapped ground is stable.
Vec3 centre_of_trap(const Report& report, const Vec3& position) {
  std::vector<Vec3> points{position};
  for (const GroundPatch& patch : report.ground) {
    if (patch.state == GroundState::Trapped) points.push_back(patch.centre);
  }
  const std::vector<std::vector<int>> traps = cluster_points(points, same_trap_m);
  const auto own = std::ranges::find(traps, 0, [](const std::vector<int>& trap) { return trap.front(); });
  Box bounds;
  for (const int index : *own) bounds.add(points[index]);
  return bounds.centre();
}

std::optional<Anchor> anchor_of(const Finding& finding) {
  const auto* found = std::ranges::find(anchors, finding.code, &std::pair<std::string_view, Anchor>::first);
  return found == anchors.end() ? std::nullopt : std::optional(found->second);
}

std::string identity_of(Workspace& workspace, const Finding& finding) {
  if (finding.code == "unreachable" && finding.cause) {
    return fmt::format("{}\n{}\n{}", stable_name(finding.subject), name_of(finding.cause->kind),
                       coarse_position(finding.cause->beyond.value_or(finding.cause->position)));
  }
  const std::optional<Anchor> anchor = anchor_of(finding);
  if (!anchor) return "";
  if (anchor == Anchor::Position) return coarse_position(finding.position);
  return anchor == Anchor::Subject ? stable_name(finding.subject) + '\n'
                                   : '\n' + room_at(workspace.rooms(), finding.position);
}

std::string lasting_fingerprint_of(const Report& report, const Finding& finding) {
  if (finding.code != "trap") return fingerprint_of(finding);
  return fingerprint_of(
      {.code = finding.code, .body = finding.body, .position = centre_of_trap(report, finding.position)});
}

// A tour or an encounter may miss it the next time, and a navmesh's cells may be laid out differently.
bool is_met_by_chance(const Finding& finding) {
  return anchor_of(finding) == Anchor::Room || finding.code == "navmesh-mismatch";
}

// Findings that would share a fingerprint are numbered by position, so the order of discovery does not matter.
void number_repeats(std::vector<Finding>& findings) {
  std::vector<Finding*> by_position;
  by_position.reserve(findings.size());
  for (Finding& finding : findings) by_position.push_back(&finding);
  std::ranges::stable_sort(by_position, {}, [](const Finding* f) {
    return std::tie(f->position.x, f->position.z, f->position.y, f->subject, f->message);
  });
  std::set<std::string> taken;
  std::erase_if(by_position, [&](const Finding* finding) { return taken.insert(finding->fingerprint).second; });
  for (Finding* finding : by_position) {
    const std::string shared = finding->fingerprint;
    Finding numbered{.code = finding->code, .body = finding->body};
    for (int number = 2; !taken.insert(finding->fingerprint).second; ++number) {
      numbered.identity = fmt::format("{} {}", shared, number);
      finding->fingerprint = fingerprint_of(numbered);
    }
  }
}

}  // namespace

void identify_findings(Workspace& workspace, Report& report) {
  for (Finding& finding : report.findings) {
    if (finding.identity.empty()) finding.identity = identity_of(workspace, finding);
    finding.fingerprint = lasting_fingerprint_of(report, finding);
    finding.state_hash = state_hash_of(finding);
    if (is_met_by_chance(finding))
      finding.surroundings_hash = surroundings_hash_at(workspace.level(), finding.position);
  }
  number_repeats(report.findings);
}

// A report rounds positions, so the hash is centred on the fingerprint's cell, which survives rounding.
std::string surroundings_hash_at(const Level& level, const Vec3& position) {
  return hash_around(level, middle_of_cell(position), surroundings_m);
}

}  // namespace levelproof
