// Proves where jump pads and teleporters lead, by riding them with the character controller. A throw depends on where
// the body enters, so a move runs unbroken from the ground before the launcher to where it lands or what it touches.
#pragma once

#include <set>

#include "agents/moves/throw_range.h"
#include "agents/reach/prover.h"

namespace levelproof {

inline constexpr int fan_bearings = 8;

// From the tick in which a launcher acts until the body stands, steering to one of the bearings, or not at all for -1.
void ride_towards(InputDriver& driver, int bearing);

class LauncherProver {
 public:
  enum class Effort : std::uint8_t {
    Fan,    // coasting, and steering in each direction
    Aimed,  // steered to each new component and target in range
  };

  explicit LauncherProver(ReachModel& model) : model_(model), known_(model.launcher_count()) {}

  [[nodiscard]] const ThrowRange& range_of(int launcher);

  // Rides the launcher from known ground, and calls `reached` with the end of each move added. True if any was new.
  bool explore(int launcher, Effort effort, const IsNew& is_new, const std::function<bool(int node)>& is_sought,
               const std::function<void(int node)>& reached);

  // A known node from which the body has entered the launcher, or -1.
  [[nodiscard]] int way_in(int launcher, const IsNew& is_new) const;

 private:
  // A run that ends as the launcher acts.
  struct Entry {
    int from;
    std::vector<Input> inputs;
    BodyState state;
  };
  struct Knowledge {
    std::size_t spans = 0;  // of the grid, and the number of targets, when the range was found
    int targets = 0;
    ThrowRange range;
    std::size_t aims_spans = 0;
    int aims_targets = 0;
    std::vector<int> aims;  // nodes, the easiest first
    std::optional<std::vector<Entry>> walks_in;
  };

  [[nodiscard]] std::vector<Entry> entries_of(int launcher, const IsNew& is_new);
  [[nodiscard]] std::vector<Entry> find_walks_in(int launcher);
  [[nodiscard]] const std::vector<int>& aims_of(int launcher);
  [[nodiscard]] std::vector<int> fan_out(const Entry& entry);
  // Fans out from the entries that have not been tried yet.
  std::vector<int> fan_out_from_new(int launcher, const std::vector<Entry>& entries);
  [[nodiscard]] std::optional<int> aim_at(const Entry& entry, int goal, bool tries_hard, const IsNew& is_new);
  [[nodiscard]] std::optional<int> land_on_node(InputDriver& driver);
  int record(const Entry& entry, const InputDriver& driver, int end);

  ReachModel& model_;
  std::vector<Knowledge> known_;        // by launcher
  std::set<std::array<int, 3>> tried_;  // launcher, node before it, and goal; below 0 for a fan
};

}  // namespace levelproof
