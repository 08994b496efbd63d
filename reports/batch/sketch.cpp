#include "reports/batch/sketch.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "core/digest.h"
#include "core/disjoint_sets.h"
#include "core/random.h"

namespace levelproof {
namespace {

constexpr int sketch_size = 64;
constexpr int min_agreeing = 58;
// Six differences cannot spoil eight bands, so near duplicates always share one.
constexpr int band_size = 8;
constexpr std::size_t max_compared_in_bucket = 16;
constexpr double cell_m = 1;
// Levels are built on round numbers, which would otherwise lie on the cells' borders.
constexpr double cell_offset = 0.37;

std::uint64_t cell_of(const Vec3& point, std::string_view what) {
  Digest digest;
  digest.add(what);
  for (const double along : {point.x, point.y, point.z}) digest.add(std::floor(along / cell_m + cell_offset));
  return digest.value();
}

bool are_near(const Sketch& one, const Sketch& other) { return likeness_of(one, other) * sketch_size >= min_agreeing; }

void join_by_band(const std::vector<Sketch>& sketches, int first, DisjointSets& sets) {
  std::unordered_map<std::uint64_t, std::vector<int>> buckets;
  for (int i = 0; i < std::ssize(sketches); ++i) {
    if (std::ssize(sketches[i]) != sketch_size) continue;
    Digest band;
    for (int k = first; k < first + band_size; ++k) band.add_word(sketches[i][k]);
    std::vector<int>& bucket = buckets[band.value()];
    const auto near = std::ranges::find_if(bucket, [&](int other) { return are_near(sketches[i], sketches[other]); });
    if (near != bucket.end()) {
      sets.join(*near, i);
    } else if (bucket.size() < max_compared_in_bucket) {
      bucket.push_back(i);
    }
  }
}

}  // namespace

double likeness_of(const Sketch& one, const Sketch& other) {
  int agreeing = 0;
  for (std::size_t i = 0; i < std::min(one.size(), other.size()); ++i) agreeing += one[i] == other[i] ? 1 : 0;
  return 1.0 * agreeing / sketch_size;
}

Sketch sketch_of(const Level& level) {
  std::vector<std::uint64_t> cells;
  for (const Mesh& mesh : level.meshes) {
    for (const Vec3& vertex : mesh.shape.vertices) cells.push_back(cell_of(vertex, ""));
  }
  for (const Marker& marker : level.markers) cells.push_back(cell_of(marker.position, name_of(marker.kind)));
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());

  Sketch sketch(sketch_size, std::numeric_limits<std::uint32_t>::max());
  for (const std::uint64_t cell : cells) {
    Random hashes(cell);
    for (std::uint32_t& least : sketch) least = std::min(least, static_cast<std::uint32_t>(hashes.next()));
  }
  return sketch;
}

std::vector<std::vector<int>> near_duplicates_among(const std::vector<Sketch>& sketches) {
  DisjointSets sets(static_cast<int>(sketches.size()));
  for (int first = 0; first < sketch_size; first += band_size) join_by_band(sketches, first, sets);
  std::map<int, std::vector<int>> by_root;
  for (int i = 0; i < std::ssize(sketches); ++i) by_root[sets.find(i)].push_back(i);
  std::vector<std::vector<int>> groups;
  for (auto& [root, group] : by_root) {
    if (group.size() > 1) groups.push_back(std::move(group));
  }
  std::ranges::sort(groups, {}, [](const auto& group) { return std::pair(-std::ssize(group), group.front()); });
  return groups;
}

}  // namespace levelproof
