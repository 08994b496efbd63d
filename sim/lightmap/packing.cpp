#include "sim/lightmap/packing.h"

#include <stb/stb_rect_pack.h>

#include <cassert>

namespace levelproof::lightmap {
namespace {

constexpr int block_texels = 4;  // of compressed formats
constexpr double planned_fill = 0.92;
constexpr double good_fill = 0.9;
constexpr double roomless_square_m = 32;
// Atlas widths to try, relative to the side of a square that the charts would just fill.
constexpr std::array width_shares{1.04, 1.2, 0.85, 1.45, 0.7, 1.8, 2.5, 0.0};

using Rectangles = std::vector<stbrp_rect>;

// Depth first, so that a branch of the level stays together.
std::vector<int> ranks_of_rooms(const RoomGraph& graph) {
  std::vector<int> ranks(graph.rooms.size(), -1);
  int next = 0;
  for (int root = 0; root < std::ssize(ranks); ++root) {
    std::vector<int> pending{root};
    while (!pending.empty()) {
      const int room = pending.back();
      pending.pop_back();
      if (ranks[room] >= 0) continue;
      ranks[room] = next++;
      for (const int portal : graph.rooms[room].portals)
        std::ranges::copy(graph.portals[portal].rooms, std::back_inserter(pending));
    }
  }
  return ranks;
}

// Groups the charts by room. Those in no room come last, grouped by squares of the XZ plane.
std::map<std::array<long, 3>, Rectangles> groups_of(const std::vector<Chart>& charts, const RoomGraph& graph) {
  const std::vector<int> ranks = ranks_of_rooms(graph);
  std::map<std::array<long, 3>, Rectangles> groups;
  for (int index = 0; index < std::ssize(charts); ++index) {
    const Chart& chart = charts[index];
    const Vec3 at = chart.bounds.centre() / roomless_square_m;
    const std::array<long, 3> key = chart.room >= 0 ? std::array<long, 3>{0, ranks[chart.room], 0}
                                                    : std::array<long, 3>{1, std::lround(at.x), std::lround(at.z)};
    groups[key].push_back({index, chart.width, chart.height, 0, 0, 0});
  }
  return groups;
}

double area_of(const Rectangles& rectangles) {
  double area = 0;
  for (const stbrp_rect& rectangle : rectangles) area += rectangle.w * rectangle.h;
  return area;
}

int in_blocks(int texels, int most) {
  return std::min(most, (texels + block_texels - 1) / block_texels * block_texels);
}

struct Attempt {
  Rectangles placed{};
  Rectangles left{};
  AtlasSize size{};

  [[nodiscard]] double fill() const { return area_of(placed) / (size.width * size.height); }
};

Attempt pack_into(Rectangles rectangles, int width, int max_size) {
  std::vector<stbrp_node> nodes(width);
  stbrp_context context;
  stbrp_init_target(&context, width, max_size, nodes.data(), width);
  stbrp_pack_rects(&context, rectangles.data(), static_cast<int>(rectangles.size()));
  Attempt attempt;
  for (const stbrp_rect& rectangle : rectangles) {
    (rectangle.was_packed != 0 ? attempt.placed : attempt.left).push_back(rectangle);
    if (rectangle.was_packed == 0) continue;
    attempt.size = {std::max(attempt.size.width, in_blocks(rectangle.x + rectangle.w, max_size)),
                    std::max(attempt.size.height, in_blocks(rectangle.y + rectangle.h, max_size))};
  }
  return attempt;
}

Attempt tightest(const Rectangles& rectangles, int max_size) {
  assert(!rectangles.empty());
  const int widest = std::ranges::max(rectangles, {}, &stbrp_rect::w).w;
  const double side = std::sqrt(area_of(rectangles));
  const auto merit = [](const Attempt& attempt) { return std::pair(-area_of(attempt.left), attempt.fill()); };
  std::optional<Attempt> best;
  for (const double share : width_shares) {
    const int width = in_blocks(std::max(widest, static_cast<int>(side * share)), max_size);
    Attempt attempt = pack_into(rectangles, width, max_size);
    if (!best || merit(attempt) > merit(*best)) best = std::move(attempt);
    if (best->fill() >= good_fill && (best->left.empty() || width == max_size)) break;
  }
  return std::move(*best);
}

}  // namespace

std::vector<AtlasSize> pack(std::vector<Chart>& charts, const RoomGraph& graph, int max_size) {
  std::vector<AtlasSize> atlases;
  Rectangles waiting;
  const auto make_atlas = [&] {
    Attempt attempt = tightest(waiting, max_size);
    assert(!attempt.placed.empty());  // every chart fits in an empty atlas
    for (const stbrp_rect& rectangle : attempt.placed) {
      Chart& chart = charts[rectangle.id];
      chart.atlas = static_cast<int>(atlases.size());
      chart.x = rectangle.x;
      chart.y = rectangle.y;
    }
    atlases.push_back(attempt.size);
    waiting = std::move(attempt.left);
  };
  for (const auto& entry : groups_of(charts, graph)) {
    const double room_left = planned_fill * square(max_size) - area_of(entry.second);
    while (!waiting.empty() && area_of(waiting) > room_left) make_atlas();
    std::ranges::copy(entry.second, std::back_inserter(waiting));
  }
  while (!waiting.empty()) make_atlas();
  return atlases;
}

}  // namespace levelproof::lightmap
