// Defines what a report's pages show besides its findings. Positions are in the level's space.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "level/room_graph.h"

namespace levelproof {

// A square of one floor.
struct GroundValue {
  Vec3 centre{};
  float size = 0;  // m
  float value = 0;
};

// One measure over the ground.
struct GroundLayer {
  // "clearance":  m from the body to the nearest wall or ledge, on ground that it reaches with no jump or drop
  // "light":      lx on the player's body
  // "draw_calls", "triangles": the maximum of four horizontal views from there, a quarter turn apart
  // "state":      the GroundState, where the report has no `ground` because `reach` was left out
  std::string measure{};
  std::string subject{};          // the body or the device
  std::optional<double> limit{};  // that the measure is judged by
  std::vector<GroundValue> squares{};
  bool is_whole = true;  // false if the level is too large for it to cover
};

struct Advice {
  std::string meaning{};
  std::string remedy{};
};

enum class NoteKind : std::uint8_t {
  Remark,
  Assumed,    // the check took something for granted
  LeftOut,    // it did not look for something, or did not decide it
  Truncated,  // it found more than it lists
};

// What a reader should know of how a check ran. It never changes a verdict.
struct Note {
  NoteKind kind = NoteKind::Remark;
  std::string message{};
  std::vector<std::string> codes{};  // of the findings that may be missing because of it
};

// The doubts, notes and advice of one check.
struct CheckAccount {
  std::string name{};
  std::string why_not_checked{};           // empty if it was
  std::vector<int> doubts{};               // indices into Report::doubts
  std::map<std::string, Advice> advice{};  // by the codes of its findings
  std::vector<Note> notes{};               // Report::notes has their messages
  std::vector<Doubt> dismissed_doubts{};   // about codes that the profile does not count as errors
};

struct Layers {
  std::vector<GroundLayer> ground{};
  std::optional<RoomGraph> rooms{};    // the level's own, or else inferred, if a check needed them
  std::vector<CheckAccount> checks{};  // in the order that they are run
};

}  // namespace levelproof
