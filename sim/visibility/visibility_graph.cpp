#include "sim/visibility/visibility_graph.h"

#include <cassert>
#include <numeric>

#include "core/parallel.h"

namespace levelproof {
namespace {

// A bottom-up step stops at the first neighbour in the frontier, so it is the faster one while the unvisited points are
// fewer than this many times the frontier.
constexpr int upward_advantage = 2;

// Halves the points across their longest side, again and again, so that neighbours in the order are near each other.
void sort_by_place(std::span<int> order, std::span<const Vec3> points) {  // NOLINT(misc-no-recursion)
  if (order.size() <= 2) return;
  Box bounds;
  for (const int point : order) bounds.add(points[point]);
  const Vec3 size = bounds.size();
  const auto axis = size.y > std::max(size.x, size.z) ? &Vec3::y : size.x > size.z ? &Vec3::x : &Vec3::z;
  const std::size_t half = order.size() / 2;
  std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](int point) { return std::pair(points[point].*axis, point); });
  sort_by_place(order.first(half), points);
  sort_by_place(order.subspan(half), points);
}

}  // namespace

// Each pair gets one ray, so the graph is symmetric even where a ray grazes an edge.
VisibilityGraph::VisibilityGraph(const Sightlines& lines, std::span<const Vec3> eyes, int threads)
    : size_(static_cast<int>(eyes.size())), words_((eyes.size() + word_bits - 1) / word_bits), bits_(words_ * size_) {
  std::vector<int> order(size_);
  std::iota(order.begin(), order.end(), 0);
  sort_by_place(order, eyes);
  parallel_for(size_, threads, [&](int from) {
    std::vector<int> later;
    std::ranges::copy_if(order, std::back_inserter(later), [&](int to) { return to > from; });
    std::vector<Vec3> ends(later.size());
    std::ranges::transform(later, ends.begin(), [&](int to) { return eyes[to]; });
    const std::vector<bool> are_blocked = lines.sight().blocks_each(eyes[from], ends);
    for (std::size_t i = 0; i < later.size(); ++i) {
      if (!are_blocked[i]) set(row(from), later[i]);
    }
  });
  // Mirrors the matrix. It starts from the last row, so that each row is read before anything is added to it.
  for (int from = size_ - 1; from >= 0; --from) for_each_seen(from, [&](int to) { set(row(to), from); });
}

int VisibilityGraph::count_of(std::span<const Word> bits) {
  int count = 0;
  for (const Word word : bits) count += std::popcount(word);
  return count;
}

// A breadth-first search that expands from the frontier or from the unvisited points, whichever is less work.
Depths VisibilityGraph::depths_from(int point) const {
  assert(point >= 0 && point < size_);
  std::vector<Word> left(words_, ~Word{0});
  if (size_ % word_bits != 0) left.back() >>= word_bits - size_ % word_bits;
  std::vector<Word> frontier(words_);
  std::vector<Word> next(words_);
  set(frontier, point);
  const auto spread_from = [&](int from) { std::ranges::transform(next, row(from), next.begin(), std::bit_or()); };
  const auto join_if_seen = [&](int to) {
    const std::span<const Word> seen = row(to);
    for (std::size_t i = 0; i < words_; ++i) {
      if ((seen[i] & frontier[i]) != 0) return set(next, to);
    }
  };

  Depths depths;
  for (int depth = 1, count = 1; count > 0; ++depth) {
    for (std::size_t i = 0; i < words_; ++i) left[i] &= ~frontier[i];
    std::ranges::fill(next, 0);
    if (size_ - 1 - depths.others < upward_advantage * count) {
      for_each_bit(left, join_if_seen);
    } else {
      for_each_bit(frontier, spread_from);
    }
    std::ranges::transform(next, left, frontier.begin(), std::bit_and());
    count = count_of(frontier);
    depths.others += count;
    depths.total += std::int64_t{count} * depth;
  }
  return depths;
}

}  // namespace levelproof
