// Defines the result of checking one level. Positions are in the level's space; `frame` converts them to the file's.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "metrics/finding.h"
#include "metrics/recording.h"
#include "scenarios/balance.h"
#include "scenarios/layers.h"

namespace levelproof {

enum class Verdict : std::uint8_t { Pass, Fail, Inconclusive, NotChecked };

// No jump's slack is measured beyond these.
inline constexpr double ample_slack_m = 2;
inline constexpr int ample_slack_ticks = 30;

// How much a jump has to spare.
struct JumpSlack {
  Vec3 take_off{};
  Vec3 landing{};
  double distance = 0;  // m by which the body could fall short, across or upwards
  int ticks = 0;        // in a row, at any of which a body that runs up to it can take off
};

// How hard it is to get to a target.
struct Difficulty {
  std::vector<std::string> needs{};          // the moves without any one of which there is no way
  std::vector<std::string> needs_one_of{};   // each of these can be done without, but not all of them
  std::vector<std::string> might_need{};     // no way without it was found, and none was ruled out
  std::optional<JumpSlack> tightest_jump{};  // on the easiest route; none if every jump has ample slack
};

struct TargetResult {
  std::string name{};
  std::string kind{};  // "spawn", "goal", "item", "key" or "room"
  std::string body{};
  Vec3 position{};
  std::optional<bool> reachable{};  // from any spawn; of a spawn, whether it leads on; empty if undecided
  Trail trail{};
  int after = -1;  // index into Report::steps of the action at which the trail begins; -1 for the spawn
  std::optional<Difficulty> difficulty{};  // if the player has a route to it
};

// Ground that the player can stand on but is not shown to reach.
struct Island {
  Vec3 position{};
  double area = 0;  // m^2
};

enum class GroundState : std::uint8_t { Reached, Trapped, Undecided, CutOff };

// A square on which the player's centre can stand.
struct GroundPatch {
  Vec3 centre{};
  float size = 0;  // m
  GroundState state = GroundState::CutOff;
};

inline bool is_reached(const GroundPatch& patch) {
  return patch.state == GroundState::Reached || patch.state == GroundState::Trapped;
}

enum class TightSpotKind : std::uint8_t { NoPassage, NoRoomToFly, TurnOneWay, NoRoomToTurn, DenseColumns };

// A part of a room that restricts one body. Its controller knows about it in advance.
struct TightSpot {
  TightSpotKind kind = TightSpotKind::NoPassage;
  std::string body{};
  std::string room{};  // empty outside every room
  Vec3 position{};
  double measured = 0;  // m of space available
  double needed = 0;    // m
  double area = 0;      // m^2 of ground
};

enum class Tactic : std::uint8_t { Chase, Patrol, Retreat };

// An encounter: one creature's run against the player.
struct Sortie {
  std::string spawn{};
  std::string body{};
  Tactic tactic = Tactic::Chase;
  bool has_route = false;
  bool is_done = false;  // it engaged, finished its patrol, or got away
  bool ends_stuck = false;
  double time = 0;           // s
  double shortest_time = 0;  // s, by the shortest route at full speed
  double stuck_time = 0;     // s
  Vec3 start{};
  Vec3 end{};
};

struct MeshCost {
  std::string name{};
  double share = 0;  // of the view's measure
  int copies = 1;    // meshes of this kind that are counted together
};

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb{};  // row by row, from the top
};

// The worst view that was found, by one measure on one device.
struct View {
  std::string device{};
  std::string measure{};  // a key of the device, such as "draw_calls"
  double value = 0;
  double limit = infinity;
  Vec3 position{};
  Vec3 facing{};             // unit length
  double field_of_view = 0;  // degrees, from top to bottom
  double aspect = 0;
  std::vector<MeshCost> costliest{};
  Picture picture{};  // ray-cast
};

// What the camera draws at one moment of the played route.
struct RouteSample {
  double time = 0;  // s
  Vec3 position{};
  double draw_calls = 0;
  double triangles = 0;
};

// The body at one moment of a route, and its input from then to the next.
struct RouteTick {
  Vec3 feet{};
  Trail::Control control{};
  bool is_on_ground = false;
  bool is_cut = false;  // it did not travel here from the last tick, but took a teleporter or a link
};

// The whole way from a spawn to a target, for another controller to follow.
struct ProvenRoute {
  int target = 0;        // index into Report::targets
  int begins_as = -1;    // index of an earlier route that has the same first ticks, which this one leaves out
  int shared_ticks = 0;  // how many those are
  std::vector<RouteTick> ticks{};
  std::vector<std::pair<int, std::string>> openings{};  // each door that is open, and from which tick of the whole way
};

// A ride is by a mover, a jump pad or a teleporter. A climb is on a ladder or through water. A walk leads over
// a crack, or along a way that is too narrow or steep for the navmesh.
enum class LinkMove : std::uint8_t { Jump, Drop, Ride, Climb, Walk };

// A way that the player travelled from one part of a navmesh to another. Both ends are on the navmesh.
struct NavmeshLink {
  Vec3 start{};
  Vec3 end{};
  LinkMove move = LinkMove::Jump;
  std::optional<LinkMove> move_back{};  // if it travelled from the end to the start too
  std::vector<Vec3> via{};              // where it landed on ledges that have no navmesh; of a walk, its corners
  std::string team{};                   // if it was found for a team that has volumes or links of its own
};

struct NavmeshLinks {
  std::vector<NavmeshLink> links{};
  Body body{};           // that the navmesh is baked for
  double cell_size = 0;  // m; 0 if no links were sought
  double radius = 0;     // m from each end, within which another bake with those settings has its navmesh
};

// What a report was made from, so that its findings can be replayed. The scale and the up axis are in Report::frame.
struct CheckInputs {
  std::string version{};                       // of levelproof
  std::string file{};                          // the level's absolute path; empty for gen:KIND:SEED
  std::string level_hash{};                    // of the level as it was imported
  std::map<std::string, std::string> rules{};  // of the generator, where they were set
  std::string fault{};
  std::vector<Vec3> spawns{};  // that were added, in the file's coordinates
  std::vector<Vec3> goals{};
  Profile profile{};
  std::map<int, std::string> doors{};  // their names, by index into Level::markers
};

struct Report {
  std::string level{};
  Frame frame{};
  Verdict verdict = Verdict::Inconclusive;
  std::map<std::string, Verdict> checks{};
  std::vector<TargetResult> targets{};
  std::vector<Finding> findings{};
  std::vector<Doubt> doubts{};
  std::vector<std::string> notes{};  // what was assumed or left out
  std::optional<Vec3> guessed_spawn{};
  std::vector<Island> islands{};  // the largest first
  std::vector<GroundPatch> ground{};
  std::map<std::string, double> metrics{};
  std::map<std::string, double> timing{};  // s; the only part that differs between runs
  std::vector<Step> steps{};               // every action that the body played on its way to the targets
  std::vector<int> order_of_play{};        // the steps to the first goal that is reached
  Trail play{};                            // the whole run to that goal, if it takes any steps
  std::vector<TightSpot> tight_spots{};
  std::vector<Sortie> sorties{};
  std::vector<View> views{};
  std::map<std::string, std::vector<RouteSample>> route_costs{};  // by device
  std::optional<Balance> balance{};
  std::vector<Recording> recordings{};
  std::optional<CheckInputs> inputs{};
  Layers layers{};
  std::shared_ptr<const Lore> lore{};  // the level's
  std::vector<ProvenRoute> routes{};   // with CheckOptions::keeps_routes
  NavmeshLinks links{};                // with CheckOptions::keeps_links
};

[[nodiscard]] std::string_view name_of(Verdict verdict);
[[nodiscard]] std::string_view name_of(TightSpotKind kind);
[[nodiscard]] std::string_view name_of(Tactic tactic);

}  // namespace levelproof
