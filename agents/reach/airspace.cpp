#include "agents/reach/airspace.h"

namespace levelproof {
namespace {

// The cost of a path is in metres of flight through clear air.
constexpr double near_solid_weight = 3;
constexpr double squeeze_weight = 200;
constexpr double doubt_cost_m = 1000;
constexpr double spare_height_m = 0.15;
constexpr Heights no_room{infinity, -infinity};

bool is_empty(const Heights& heights) { return heights.low > heights.high; }

}  // namespace

double height_within(const Heights& room, double height) { return nearest_within(room, height, spare_height_m); }

void Airspace::reset() {
  for (const int pocket : seen_) pockets_[pocket] = {pockets_[pocket].room, pockets_[pocket].span};
  seen_.clear();
  open_ = {};
}

Airspace::Range Airspace::pockets_in(int span) {
  if (span >= std::ssize(ranges_)) ranges_.resize(grid_.spans().size());
  if (ranges_[span].end == 0) {
    const int first = static_cast<int>(pockets_.size());
    divide(span);
    if (std::ssize(pockets_) == first) pockets_.push_back({no_room, span});
    ranges_[span] = {first, static_cast<int>(pockets_.size())};
  }
  return ranges_[span];
}

void Airspace::divide(int span) {
  const Span& heights = grid_.spans()[span];
  const Cell& cell = grid_.cell_of_span(span);
  if (cell.is_plain) return pockets_.push_back({{heights.low, heights.high}, span});
  const Capsule capsule = capsule_of(model_.body());
  const Vec3& centre = cell.square.centre;
  Box box = capsule.bounds_at(centre + up(heights.low));
  box.max.y = heights.high + capsule.height;
  triangles_.clear();
  model_.world().gather(box, model_.controller().world_state(), triangles_);
  std::vector<Heights> blocked{{heights.high, infinity}};
  for (const Triangle* triangle : triangles_) {
    const BlockedHeights more = resting_heights(*triangle, capsule, centre.x, centre.z);
    if (more.any() && more.low < heights.high) blocked.push_back({more.low, more.high});
  }
  std::ranges::sort(blocked, {}, &Heights::low);
  double floor = heights.low;
  for (const Heights& solid : blocked) {
    if (solid.low > floor) pockets_.push_back({{floor, solid.low}, span});
    floor = std::max(floor, solid.high);
  }
}

int Airspace::pocket_of(int node) {
  const Node& pose = model_.graph().nodes()[node];
  const Range range = pockets_in(grid_.footholds()[pose.foothold].span);
  const auto outside = [&](int pocket) {
    return std::max(pockets_[pocket].room.low - pose.feet.y, pose.feet.y - pockets_[pocket].room.high);
  };
  int nearest = range.first;
  for (int pocket = range.first + 1; pocket < range.end; ++pocket) {
    if (outside(pocket) < outside(nearest)) nearest = pocket;
  }
  return nearest;
}

void Airspace::add_source(int node) {
  const int pocket = pocket_of(node);
  offer(pocket, {pockets_[pocket].room, pockets_[pocket].span, 0, -1, node});
}

void Airspace::add_doubtful_source(int node) {
  const int pocket = pocket_of(node);
  offer(pocket, {pockets_[pocket].room, pockets_[pocket].span, doubt_cost_m, -1, -1, 0, true});
}

void Airspace::offer(int pocket, const Pocket& reached) {
  if (reached.cost >= pockets_[pocket].cost) return;
  if (pockets_[pocket].cost == infinity) seen_.push_back(pocket);
  pockets_[pocket] = reached;
  open_.emplace(reached.cost, pocket);
}

// The other pockets of its own span are next to it as well: somewhere in the square they may be one.
template <typename Visit>
void Airspace::for_each_next(int pocket, const Visit& visit) {
  const auto visit_span = [&](int span) {
    const Range range = pockets_in(span);
    for (int other = range.first; other < range.end; ++other) {
      if (other != pocket) visit(other);
    }
  };
  const int span = pockets_[pocket].span;
  visit_span(span);
  grid_.for_each_next_span(span, visit_span);
}

std::optional<int> Airspace::next() {
  while (!open_.empty()) {
    const double cost = open_.top().first;
    const int pocket = open_.top().second;
    open_.pop();
    if (cost > pockets_[pocket].cost) continue;
    ++steps_;
    for_each_next(pocket, [&](int other) {
      if (pockets_[other].cost > cost) step(pocket, other);
    });
    return pocket;
  }
  return std::nullopt;
}

Heights Airspace::shared_room(int a, int b) const { return overlap(pockets_[a].room, pockets_[b].room); }

// The heights at which the body surely fits all over both squares.
Heights Airspace::shared_clear_room(int a, int b) const {
  const Span& first = grid_.spans()[pockets_[a].span];
  const Span& second = grid_.spans()[pockets_[b].span];
  return overlap(shared_room(a, b),
                 overlap({first.clear_low, first.clear_high}, {second.clear_low, second.clear_high}));
}

void Airspace::step(int from, int to) {
  const Pocket& here = pockets_[from];
  const double run = distance(cell_of(from).square.centre, cell_of(to).square.centre);
  Pocket there{pockets_[to].room, pockets_[to].span, here.cost, from, -1, 0, here.is_past_doubt};
  if (!there.has_room()) {
    const double squeezed = std::min(run, cell_of(to).square.size);
    there.cost += squeeze_weight * squeezed;
    there.squeeze = here.squeeze + static_cast<float>(squeezed);
  } else if (is_empty(shared_room(from, to))) {
    there.cost += doubt_cost_m;
    there.is_past_doubt = true;
  } else {
    there.cost += is_empty(shared_clear_room(from, to)) ? near_solid_weight * run : run;
  }
  offer(to, there);
}

int Airspace::start_of(int pocket) const {
  while (pockets_[pocket].before >= 0) pocket = pockets_[pocket].before;
  return pockets_[pocket].source_node;
}

// It changes height over the centre of a cell, where the room is exact. A plain cell is the same all over.
std::vector<Vec3> Airspace::points_to(int pocket) const {
  std::vector<int> path;
  for (int at = pocket; at >= 0; at = pockets_[at].before) path.push_back(at);
  std::ranges::reverse(path);
  std::vector<Vec3> points{model_.graph().nodes()[start_of(pocket)].feet};
  const auto spot_in = [&](int of, const Vec3& near) {
    return horizontal(cell_of(of).is_plain ? clamp_to(cell_of(of).square, near) : cell_of(of).square.centre);
  };
  for (std::size_t i = 1; i < path.size(); ++i) {
    Heights room = shared_clear_room(path[i - 1], path[i]);
    if (is_empty(room)) room = shared_room(path[i - 1], path[i]);
    if (is_empty(room)) room = pockets_[path[i]].room;
    if (is_empty(room)) continue;
    const double last_height = points.back().y;
    const double height = height_within(room, last_height);
    const Vec3 exit = spot_in(path[i - 1], cell_of(path[i]).square.centre);
    for (const Vec3& point : {exit + up(last_height), exit + up(height), spot_in(path[i], exit) + up(height)}) {
      if (point != points.back()) points.push_back(point);
    }
  }
  return points;
}

double Airspace::add_tight_cells(int pocket, std::vector<int>& cells) const {
  double longest_squeeze = 0;
  for (int at = pocket; pockets_[at].before >= 0; at = pockets_[at].before) {
    const int before = pockets_[at].before;
    longest_squeeze = std::max<double>(longest_squeeze, pockets_[at].squeeze);
    if (!is_empty(shared_clear_room(before, at))) continue;
    for (const int end : {before, at}) {
      if (!cell_of(end).is_plain) cells.push_back(grid_.spans()[pockets_[end].span].cell);
    }
  }
  return longest_squeeze;
}

void Airspace::add_entrances(double longest_squeeze, std::vector<int>& cells) {
  const auto add = [&](int pocket) {
    if (!cell_of(pocket).is_plain) cells.push_back(grid_.spans()[pockets_[pocket].span].cell);
  };
  for (const int beyond : seen_) {
    if (!pockets_[beyond].is_past_doubt || !pockets_[beyond].has_room()) continue;
    for_each_next(beyond, [&](int near) {
      if (pockets_[near].is_past_doubt || pockets_[near].squeeze > longest_squeeze) return;
      add(beyond);
      add(near);
      for (int at = near; !pockets_[at].has_room() && pockets_[at].before >= 0; at = pockets_[at].before)
        add(pockets_[at].before);
    });
  }
}

}  // namespace levelproof
