// Floods the space grid to everywhere that a flying body might get, the likeliest paths first.
//
// A flier might get from a span to any neighbour, so what this flood does not reach, the body cannot. To find paths
// that it can really fly, each span is divided into pockets: the heights at which the body fits at the cell's centre.
#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <vector>

#include "agents/reach/model.h"

namespace levelproof {

struct Pocket {
  Heights room;  // of the feet; empty for a span that has none at its centre
  int span;

  // How the flood got here.
  double cost = infinity;
  int before = -1;  // pocket
  int source_node = -1;
  float squeeze = 0;           // m since the last pocket with room
  bool is_past_doubt = false;  // on the way, it came into room by a step that has none

  [[nodiscard]] bool has_room() const { return room.low <= room.high; }
  [[nodiscard]] bool is_likely() const { return has_room() && !is_past_doubt; }
};

class Airspace {
 public:
  explicit Airspace(const ReachModel& model) : model_(model), grid_(model.grid()) {}

  // Forgets the flood, but not the pockets. It takes time only for what was visited.
  void reset();
  void add_source(int node);
  // For a node that the body might get to by other means.
  void add_doubtful_source(int node);
  // Spreads from the next pocket, and returns it. A pocket comes again if a new source is nearer to it.
  [[nodiscard]] std::optional<int> next();

  [[nodiscard]] const Pocket& operator[](int pocket) const { return pockets_[pocket]; }
  [[nodiscard]] const Cell& cell_of(int pocket) const { return grid_.cell_of_span(pockets_[pocket].span); }
  [[nodiscard]] int pocket_of(int node);
  // The node at which the path to the pocket starts; -1 beyond a link that the body is not proven to take.
  [[nodiscard]] int start_of(int pocket) const;
  // Positions of the feet from the start node to the pocket. On a likely path, each is about in line with the next.
  [[nodiscard]] std::vector<Vec3> points_to(int pocket) const;
  // Adds the cells on the way to the pocket where the body is not sure to fit. Returns the longest squeeze on it.
  double add_tight_cells(int pocket, std::vector<int>& cells) const;
  // Adds the cells of every doubtful way out of likely air that has no longer a squeeze than this.
  void add_entrances(double longest_squeeze, std::vector<int>& cells);

  // Counts the work done since it was made.
  [[nodiscard]] std::int64_t steps() const { return steps_; }

 private:
  struct Range {
    int first = 0;
    int end = 0;
  };

  Range pockets_in(int span);
  void divide(int span);
  template <typename Visit>
  void for_each_next(int pocket, const Visit& visit);
  [[nodiscard]] Heights shared_room(int a, int b) const;
  [[nodiscard]] Heights shared_clear_room(int a, int b) const;
  void step(int from, int to);
  void offer(int pocket, const Pocket& reached);

  const ReachModel& model_;
  const SpaceGrid& grid_;
  std::vector<Range> ranges_;  // by span; empty until it is first needed
  std::vector<Pocket> pockets_;
  std::vector<int> seen_;
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> open_;
  std::vector<const Triangle*> triangles_;
  std::int64_t steps_ = 0;
};

// The height in the room that is nearest to `height`, with a little to spare above and below where there is any.
[[nodiscard]] double height_within(const Heights& room, double height);

}  // namespace levelproof
