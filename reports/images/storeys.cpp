#include "reports/images/storeys.h"

#include <tuple>

namespace levelproof {
namespace {

constexpr std::size_t max_storeys = 6;
constexpr double sample_pitch_m = 0.5;
constexpr double max_samples = 2e6;
constexpr double min_storey_height_m = 1.5;
constexpr double floor_unevenness_m = 1;
// A smaller overlap than both of these, such as a table or an arch, is not worth a plan of its own.
constexpr double min_overlap_m2 = 6;
constexpr double min_overlap_share = 0.02;
constexpr double room_sized_overlap_m2 = 20;  // always gets its own plan, however large the level
constexpr double marker_range_m = 1;
constexpr double marker_height_m = 3;

// Ground at two heights over one spot. A cut between the two shows both.
struct Overlap {
  double low;
  double high;
  double area;
};

std::vector<Overlap> overlaps_of(const Report& report, double& reached_area) {
  reached_area = 0;
  for (const GroundPatch& patch : report.ground) reached_area += is_reached(patch) ? square(patch.size) : 0;
  const double pitch = std::max(sample_pitch_m, std::sqrt(reached_area / max_samples));
  std::vector<std::tuple<long, long, double>> samples;
  for (const GroundPatch& patch : report.ground) {
    if (!is_reached(patch)) continue;
    const auto first = [&](double centre) { return std::lround(std::ceil((centre - patch.size / 2) / pitch)); };
    const auto last = [&](double centre) { return std::lround(std::floor((centre + patch.size / 2) / pitch)); };
    for (long x = first(patch.centre.x); x <= last(patch.centre.x); ++x) {
      for (long z = first(patch.centre.z); z <= last(patch.centre.z); ++z) samples.emplace_back(x, z, patch.centre.y);
    }
  }
  std::ranges::sort(samples);
  std::vector<Overlap> overlaps;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const auto& [x, z, high] = samples[i];
    const auto& [below_x, below_z, low] = samples[i - 1];
    if (x == below_x && z == below_z && high - low >= min_storey_height_m)
      overlaps.push_back({low, high, square(pitch)});
  }
  return overlaps;
}

// A target on cut-off ground above or below reached ground needs its own plan, however small that ground is.
void add_target_overlaps(const Report& report, double weight, std::vector<Overlap>& overlaps) {
  for (const TargetResult& target : report.targets) {
    if (target.reachable != false) continue;
    const double height = ground_height_for(report, target.position);
    for (const GroundPatch& patch : report.ground) {
      const bool is_in_line = horizontal_distance(patch.centre, target.position) < patch.size;
      if (!is_reached(patch) || !is_in_line || std::abs(patch.centre.y - height) < min_storey_height_m) continue;
      overlaps.push_back({std::min(height, patch.centre.y), std::max(height, patch.centre.y), weight});
    }
  }
}

// The height that separates the most overlap, and how much that is.
std::pair<double, double> best_cut(const std::vector<Overlap>& overlaps) {
  std::vector<std::pair<double, double>> changes;
  for (const Overlap& overlap : overlaps) {
    changes.emplace_back(overlap.low, overlap.area);
    changes.emplace_back(overlap.high, -overlap.area);
  }
  std::ranges::sort(changes);
  std::pair<double, double> best{0, 0};
  double separated = 0;
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    separated += changes[i].second;
    const double room = changes[i + 1].first - changes[i].first;
    // A little under the upper floor, so that most of the stairs stay with the storey that they start from.
    const double cut = changes[i + 1].first - std::min(room / 2, floor_unevenness_m);
    if (room > 0 && separated > best.second) best = {cut, separated};
  }
  return best;
}

}  // namespace

double ground_height_for(const Report& report, const Vec3& position) {
  double height = -infinity;
  for (const GroundPatch& patch : report.ground) {
    const bool is_near = horizontal_distance(patch.centre, position) < marker_range_m + patch.size * 0.7;
    if (is_near && patch.centre.y <= position.y + 0.35) height = std::max(height, patch.centre.y);
  }
  return position.y - height < marker_height_m ? height : position.y;
}

std::vector<Storey> find_storeys(const Report& report) {
  double reached_area = 0;
  std::vector<Overlap> overlaps = overlaps_of(report, reached_area);
  const double least = std::clamp(min_overlap_share * reached_area, min_overlap_m2, room_sized_overlap_m2);
  add_target_overlaps(report, least, overlaps);
  std::vector<double> cuts{-infinity, infinity};
  while (cuts.size() <= max_storeys) {
    const std::pair<double, double> cut = best_cut(overlaps);
    if (cut.second < least) break;
    cuts.push_back(cut.first);
    std::erase_if(overlaps,
                  [&](const Overlap& overlap) { return overlap.low < cut.first && cut.first <= overlap.high; });
  }
  std::ranges::sort(cuts);
  std::vector<Storey> storeys;
  for (std::size_t i = 1; i < cuts.size(); ++i) storeys.push_back({cuts[i - 1], cuts[i]});
  return storeys;
}

}  // namespace levelproof
