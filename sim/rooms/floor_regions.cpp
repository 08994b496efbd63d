#include "sim/rooms/floor_regions.h"

#include <queue>
#include <set>

#include "core/disjoint_sets.h"
#include "level/mesh/oriented_box.h"

namespace levelproof {
namespace {

constexpr double largest_post_m = 3.2;
constexpr double disc_share = 0.5;
constexpr int seeds_in_share = 12;
constexpr double min_room_m2 = 3;
// A scrap is no deeper than this, or than this share of its widest opening.
constexpr double scrap_depth_m = 0.7;
constexpr double scrap_depth_share = 0.25;
// An alcove is a dead end that opens with about its whole width.
constexpr double alcove_mouth_share = 0.8;
constexpr double alcove_depth_share = 0.7;
constexpr double largest_alcove_m2 = 20;

// The cells that are next to each other, or on the two sides of a post.
class Neighbours {
 public:
  Neighbours(const FloorGrid& grid, const std::vector<std::vector<FloorEdge>>& posts)
      : grid_(grid), posts_(posts), post_at_(grid.cells.size(), -1) {
    for (int post = 0; post < std::ssize(posts); ++post) {
      for (const FloorEdge& edge : posts[post]) post_at_[edge.cell] = post;
    }
  }

  [[nodiscard]] const FloorGrid& grid() const { return grid_; }

  template <typename Visit>
  void for_each(int cell, const Visit& visit) const {
    for (const int next : grid_.cells[cell].next) {
      if (next >= 0) visit(next);
    }
    if (post_at_[cell] < 0) return;
    for (const FloorEdge& edge : posts_[post_at_[cell]]) visit(edge.cell);
  }

 private:
  const FloorGrid& grid_;
  const std::vector<std::vector<FloorEdge>>& posts_;
  std::vector<int> post_at_;  // by cell
};

// A point that claims the cells around it. The lower its rank at a cell, the better its claim.
struct Claim {
  Vec3 point;
  double head_start;
  double rank = infinity;
};

// Hands each claim on from cell to cell while it is the best, so that it goes around walls but not through them.
template <typename Allows>
std::vector<int> spread(const Neighbours& neighbours, std::vector<int> cells, std::vector<Claim>& claims,
                        const Allows& allows) {
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> open;
  for (const int cell : cells) open.emplace(claims[cell].rank, cell);
  while (!open.empty()) {
    const auto [rank, cell] = open.top();
    open.pop();
    if (rank != claims[cell].rank) continue;
    neighbours.for_each(cell, [&, own = claims[cell]](int next) {
      Claim claim = own;
      claim.rank = horizontal_distance(claim.point, neighbours.grid().cells[next].centre) - claim.head_start;
      if (claim.rank >= claims[next].rank || !allows(next, claim.rank)) return;
      if (claims[next].rank == infinity) cells.push_back(next);
      claims[next] = claim;
      open.emplace(claim.rank, next);
    });
  }
  return cells;
}

// The distance from each cell to the nearest wall or drop, ignoring posts.
std::vector<double> clearances_of(const FloorGrid& grid, std::vector<std::vector<FloorEdge>>& posts) {
  std::vector<Claim> claims(grid.cells.size());
  std::vector<int> at_walls;
  for (std::vector<FloorEdge>& border : grid.borders([](int, int) { return true; })) {
    const std::vector<Vec3> corners = corners_of(border);
    if (is_post(grid, corners)) {
      posts.push_back(std::move(border));
      continue;
    }
    for (std::size_t i = 0; i < border.size(); ++i) {
      claims[border[i].cell] = {lerp(corners[i], corners[(i + 1) % corners.size()], 0.5), 0, grid.cell_size / 2};
      at_walls.push_back(border[i].cell);
    }
  }
  spread(Neighbours(grid, posts), at_walls, claims, [](int, double) { return true; });
  std::vector<double> clearances;
  clearances.reserve(claims.size());
  for (const Claim& claim : claims) clearances.push_back(std::isfinite(claim.rank) ? claim.rank : grid.cell_size);
  return clearances;
}

void grow_regions(const FloorGrid& grid, const std::vector<double>& clearances, FloorRegions& regions) {
  std::vector<Claim> claims(grid.cells.size());
  const Neighbours neighbours(grid, regions.posts);
  const auto grow_from = [&](int seed) {
    const auto region = static_cast<int>(regions.widths.size());
    regions.widths.push_back(2 * clearances[seed]);
    std::vector<int> core;
    const auto join = [&](int cell) {
      if (regions.of_cell[cell] >= 0 || clearances[cell] < disc_share * clearances[seed]) return;
      regions.of_cell[cell] = region;
      claims[cell] = {grid.cells[cell].centre, clearances[cell], -clearances[cell]};
      core.push_back(cell);
    };
    join(seed);
    for (std::size_t next = 0; next < core.size();) neighbours.for_each(core[next++], join);
    const auto is_swept = [&](int cell, double rank) { return regions.of_cell[cell] < 0 && rank <= 0; };
    for (const int cell : spread(neighbours, core, claims, is_swept)) regions.of_cell[cell] = region;
  };
  // The widest cell that is left is the next seed. The first few claim most of the rest, so only a share is sorted.
  std::vector<std::pair<double, int>> left(grid.cells.size());
  for (int cell = 0; cell < std::ssize(left); ++cell) left[cell] = {-clearances[cell], cell};
  while (!left.empty()) {
    const auto last = left.begin() + std::ssize(left) / seeds_in_share + 1;
    std::nth_element(left.begin(), last - 1, left.end());
    std::sort(left.begin(), last);
    for (auto seed = left.begin(); seed != last; ++seed) {
      if (regions.of_cell[seed->second] < 0) grow_from(seed->second);
    }
    std::erase_if(left, [&](const auto& entry) { return regions.of_cell[entry.second] >= 0; });
  }
}

struct Patch {
  double area = 0;
  double width = 0;
  std::map<int, double> openings;  // m, by the region beyond
};

// The neighbour with the widest opening, or -1 if the patch is a room in its own right.
int merge_target_of(const Patch& patch) {
  if (patch.openings.empty()) return -1;
  const auto widest = std::ranges::max_element(patch.openings, {}, [](const auto& entry) { return entry.second; });
  double total = 0;
  for (const auto& entry : patch.openings) total += entry.second;
  const bool is_alcove = patch.openings.size() == 1 && widest->second > alcove_mouth_share * patch.width;
  const bool is_scrap =
      patch.area < std::max({min_room_m2, scrap_depth_m * total, scrap_depth_share * square(widest->second),
                             is_alcove ? std::min(largest_alcove_m2, alcove_depth_share * square(widest->second)) : 0});
  return is_scrap ? widest->first : -1;
}

// Merges the smallest regions first. Each returned set is one room.
DisjointSets merge_scraps(const FloorGrid& grid, const FloorRegions& regions) {
  std::vector<Patch> patches(regions.widths.size());
  for (std::size_t cell = 0; cell < grid.cells.size(); ++cell) {
    const int region = regions.of_cell[cell];
    patches[region].area += square(grid.cell_size);
    patches[region].width = regions.widths[region];
    for (const int next : grid.cells[cell].next) {
      if (next >= 0 && regions.of_cell[next] != region)
        patches[region].openings[regions.of_cell[next]] += grid.cell_size;
    }
  }
  std::set<std::pair<double, int>> pending;
  for (int region = 0; region < std::ssize(patches); ++region) pending.emplace(patches[region].area, region);
  DisjointSets merged(static_cast<int>(patches.size()));
  while (!pending.empty()) {
    const int scrap = pending.extract(pending.begin()).value().second;
    const int target = merge_target_of(patches[scrap]);
    if (target < 0) continue;
    merged.join(target, scrap);
    pending.erase({patches[target].area, target});
    patches[target].area += patches[scrap].area;
    pending.emplace(patches[target].area, target);
    for (const auto& [other, width] : std::exchange(patches[scrap].openings, {})) {
      patches[other].openings.erase(scrap);
      if (other == target) continue;
      patches[other].openings[target] += width;
      patches[target].openings[other] += width;
    }
  }
  return merged;
}

}  // namespace

// A thin sheet between two cells has a border with no area.
bool is_post(const FloorGrid& grid, const std::vector<Vec3>& border) {
  return signed_area_xz(border) < square(grid.cell_size) / 2 &&
         2 * oriented_box_of(border).half_size.x <= largest_post_m;
}

FloorRegions find_regions(const FloorGrid& grid) {
  FloorRegions regions{std::vector(grid.cells.size(), -1), {}, {}};
  grow_regions(grid, clearances_of(grid, regions.posts), regions);
  const DisjointSets merged = merge_scraps(grid, regions);
  // Regions were made widest first, so the first of each set gives it its width.
  std::vector<int> numbers(regions.widths.size(), -1);  // by the leader of a set
  std::vector<double> widths;
  for (int region = 0; region < std::ssize(regions.widths); ++region) {
    if (numbers[merged.find(region)] >= 0) continue;
    numbers[merged.find(region)] = static_cast<int>(widths.size());
    widths.push_back(regions.widths[region]);
  }
  for (int& region : regions.of_cell) region = numbers[merged.find(region)];
  regions.widths = std::move(widths);
  return regions;
}

}  // namespace levelproof
