// Finds gaps in an enclosed space behind which nothing is drawn: `void-visible`. A gap has a rim, so lines are drawn
// just past every edge. Where one leaves the level, the gap is measured from inside, and told from windows and the open
// sky.
#include <fmt/core.h>

#include "core/disjoint_sets.h"
#include "core/parallel.h"
#include "scenarios/geometry/flaws.h"
#include "sim/visibility/smooth_edges.h"

namespace levelproof {
namespace {

constexpr double rim_pitch_m = 0.5;
constexpr double max_rim_samples = 400;
constexpr double past_rim_m = 0.002;
constexpr double off_rim_m = 0.02;
// At 45 degrees, the next face would no longer stop the shortest line past the edge.
constexpr double smooth_bend_deg = 40;
constexpr int rims_per_task = 512;
// A line that meets a face this soon behind an edge is tried again at these angles round the edge.
constexpr double overlap_m = 0.5;
constexpr std::array slants_deg{45.0, 80.0};
// One that meets another part of the level is tried again at these angles along the edge.
constexpr std::array tilts_deg{0.0, 35.0, -35.0};

// A gap is looked at from this far inside, or from as far as there is room.
constexpr double stand_off_m = 1;
constexpr double min_stand_off_m = 0.5;
constexpr double eye_range_m = 6;
constexpr std::size_t eyes_asked = 8;
// What lies further than this behind the rim is outside.
constexpr double thickest_wall_m = 1.2;
constexpr int gap_bisections = 8;

constexpr double min_gap_m = 0.005;
constexpr double min_gap_area_m2 = 0.001;
constexpr double widest_crack_m = 0.3;
constexpr double widest_hole_m = 4;
constexpr double min_sky_m = 1.5;
// A crack has closed surface at these distances on either side. The gaps of a grille do not.
constexpr std::array flanks_m{0.05, 0.12, 0.2, 0.3};
constexpr double same_gap_m = 0.6;
// A line that falls more steeply than this, as a sine, can show no sky.
constexpr double steep_sine = 0.7;

// An eye that is further above or below than the first of these counts only if there are too few nearer ones.
constexpr std::array eye_heights_m{3.0, 9.0, infinity};
constexpr int min_back_rays_per_eye = 8;
constexpr int min_back_rays = 5000;
constexpr int back_ray_sets = 7;  // of directions, which the eyes take in turn

constexpr int rays_all_round = 96;
constexpr double max_open_share = 0.3;
constexpr int min_hits_in_play = 3;
constexpr int roof_rays = 7;
constexpr double roof_cone_deg = 30;

constexpr std::string_view window_words = "window windows skylight loophole arrowslit embrasure oculus vent chimney";

// A line that leaves the level just past an edge, and the gap round it.
struct GapSample {
  int triangle;
  std::array<Vec3, 2> ends;  // of the piece of the edge that it stands for
  Vec3 direction;
  Vec3 eye{};         // from which it is seen
  Vec3 middle{};      // of the gap, straight across from the edge
  double width = 0;   // m, the lesser of its sizes across and along the edge
  double length = 0;  // m, the greater
  bool is_flanked = false;
  int other_side = -1;  // the triangle across the gap
};

struct Gap {
  GapSample widest;
  Vec3 position;
  double length;
};

class VoidFinder {
 public:
  explicit VoidFinder(const GeometryContext& context)
      : context_(context), scenery_(context.scenery), level_(context.workspace.level()) {
    Box bounds;
    for (const SceneObject& object : scenery_.objects()) bounds.add(object.bounds);
    for (const Vec3& eye : scenery_.eyes()) bounds.add(eye);
    far_m_ = length(bounds.size()) + widest_hole_m;
  }

  [[nodiscard]] std::vector<Flaw> find() {
    sort_eyes();
    if (roofed_eyes_.empty()) return {};
    find_backs();
    std::vector<Gap> gaps = gaps_of(samples());
    // A game that shows its sky in one place draws it everywhere, and then a wide opening is a window.
    const auto may_show_sky = [](const Gap& gap) {
      return gap.widest.width > widest_crack_m && !looks_down(gap.widest);
    };
    const auto is_sky = [&](const Gap& gap) {
      return may_show_sky(gap) && gap.widest.width > (gap.widest.direction.y > steep_sine ? min_sky_m : widest_hole_m);
    };
    const bool has_sky = has_open_sky_ || std::ranges::any_of(gaps, is_sky) ||
                         std::ranges::count_if(gaps, may_show_sky) > 1 ||
                         std::ranges::count(level_.lights, LightKind::Directional, &Light::kind) > 0;
    std::erase_if(gaps,
                  [&](const Gap& gap) { return (has_sky && gap.widest.width > widest_crack_m) || !is_fault(gap); });
    return mapped(gaps, [&](const Gap& gap) { return flaw_of(gap); });
  }

 private:
  [[nodiscard]] static bool looks_down(const GapSample& sample) { return sample.direction.y < -steep_sine; }

  [[nodiscard]] std::optional<RayHit> look(const Vec3& from, const Vec3& direction) const {
    return scenery_.first_drawn(from, from + normalized(direction) * far_m_);
  }
  [[nodiscard]] bool sees_void(const Vec3& from, const Vec3& direction) const {
    return !scenery_.is_anything_drawn(from, from + normalized(direction) * far_m_);
  }

  // Of a cone of rays upwards. A crack lets at most two of them out.
  [[nodiscard]] int open_rays_over(const Vec3& point) const {
    int open = 0;
    for (int ray = 0; ray < roof_rays; ++ray)
      open += sees_void(point,
                        up(1) + heading_of(2 * std::numbers::pi * ray / roof_rays) * std::tan(radians(roof_cone_deg)))
                  ? 1
                  : 0;
    return open;
  }

  [[nodiscard]] bool is_roofed(const Vec3& point) const { return 2 * open_rays_over(point) < roof_rays; }

  void sort_eyes() {
    const std::vector<Vec3>& eyes = scenery_.eyes();
    std::vector<int> open(eyes.size());
    parallel_for(static_cast<int>(eyes.size()), context_.workspace.threads(),
                 [&](int eye) { open[eye] = open_rays_over(eyes[eye]); });
    for (std::size_t eye = 0; eye < eyes.size(); ++eye) {
      has_open_sky_ |= open[eye] == roof_rays;
      if (2 * open[eye] > roof_rays) continue;
      roofed_eyes_.push_back(eyes[eye]);
    }
    const auto box_of = [&](std::uint32_t eye) { return Box{roofed_eyes_[eye], roofed_eyes_[eye]}; };
    eye_tree_ = BoxTree(roofed_eyes_.size(), box_of, eyes.front());
  }

  // Finds the parts that the player sees from behind, whose winding does not say where the inside of a corner is.
  void find_backs() {
    const auto count = static_cast<int>(roofed_eyes_.size());
    const int rays = std::max(min_back_rays_per_eye, min_back_rays / count);
    std::vector<std::vector<int>> parts(count);
    parallel_for(count, context_.workspace.threads(), [&](int eye) {
      for (int ray = 0; ray < rays; ++ray) {
        const Vec3 direction = spiral_direction(ray * back_ray_sets + eye % back_ray_sets, rays * back_ray_sets);
        const std::optional<RayHit> hit = look(roofed_eyes_[eye], direction);
        if (hit && dot(hit->normal, direction) > 0) parts[eye].push_back(scenery_.part_of(hit->triangle));
      }
    });
    shows_back_.resize(scenery_.parts().size());
    for (const std::vector<int>& some : parts) {
      for (const int part : some) shows_back_[part] = true;
    }
  }

  [[nodiscard]] std::vector<GapSample> samples() const {
    const int count = scenery_.triangle_count();
    const std::vector<SceneryPart>& parts = scenery_.parts();
    std::vector<std::vector<std::uint8_t>> smooth(parts.size());  // empty for a part that is not looked at
    parallel_for(static_cast<int>(parts.size()), context_.workspace.threads(), [&](int part) {
      if (parts[part].mesh->drawn && is_near_roofed_eye(parts[part].bounds))
        smooth[part] = smooth_edges_of(parts[part].mesh->shape, smooth_bend_deg);
    });
    std::vector<std::vector<GapSample>> found((count + rims_per_task - 1) / rims_per_task);
    parallel_for(static_cast<int>(found.size()), context_.workspace.threads(), [&](int task) {
      context_.workspace.world().stop_flag().poll();
      for (int index = task * rims_per_task; index < std::min(count, (task + 1) * rims_per_task); ++index) {
        const std::vector<std::uint8_t>& edges = smooth[scenery_.part_of(index)];
        if (edges.empty() || edges[scenery_.face_of(index)] == 0b111) continue;
        if (is_near_roofed_eye(scenery_.bounds_of(index)))
          look_past_edges(index, edges[scenery_.face_of(index)], found[task]);
      }
    });
    std::vector<GapSample> all;
    for (const std::vector<GapSample>& some : found) std::ranges::copy(some, std::back_inserter(all));
    return all;
  }

  [[nodiscard]] bool is_near_roofed_eye(const Box& bounds) const {
    const Box around = bounds.grown({eye_range_m, infinity, eye_range_m});
    return eye_tree_.any_leaf_in(around, [&](const BoxTree::Leaf& leaf) {
      return std::ranges::any_of(leaf.items, [&](std::uint32_t eye) { return around.contains(roofed_eyes_[eye]); });
    });
  }

  void look_past_edges(int index, std::uint8_t smooth_edges, std::vector<GapSample>& found) const {
    const Triangle face = scenery_.triangle(index);
    for (int edge = 0; edge < 3; ++edge) {
      const Vec3 span = face.edge_end(edge) - face.corners[edge];
      if (has_bit(smooth_edges, edge) || length(span) < min_gap_m) continue;
      const int count = 1 + static_cast<int>(std::min(max_rim_samples, length(span) / rim_pitch_m));
      for (int i = 0; i < count; ++i)
        look_past({index, {face.corners[edge] + span * i / count, face.corners[edge] + span * (i + 1) / count}, {}},
                  face.normal, found);
    }
  }

  void look_past(const GapSample& rim, const Vec3& normal, std::vector<GapSample>& found) const {
    const Vec3 point = lerp(rim.ends[0], rim.ends[1], 0.5);
    const Vec3 along = normalized(rim.ends[1] - rim.ends[0]);
    const Vec3 outwards = cross(along, normal);
    const Vec3 beside = point + outwards * past_rim_m;
    if (scenery_.is_anything_drawn(beside + normal * past_rim_m, beside - normal * past_rim_m)) return;
    // The inside of a corner is no rim.
    const auto is_closed = [&](double side) {
      const Vec3 over = point + normal * (side * past_rim_m);
      return scenery_.is_anything_drawn(over - outwards * past_rim_m, over + outwards * past_rim_m);
    };
    if (is_closed(1) && (!shows_back_[scenery_.part_of(rim.triangle)] || is_closed(-1))) return;
    if (scenery_.is_anything_drawn(beside + normal * overlap_m, beside - normal * overlap_m)) {
      for (const double slant : slants_deg) {
        const double sine = std::sin(radians(slant));
        const double cosine = std::cos(radians(slant));
        if (look_along(rim, normal * cosine - outwards * sine, outwards * cosine + normal * sine, found)) return;
      }
      return;
    }
    for (const double tilt : tilts_deg) {
      if (look_along(rim, normal * std::cos(radians(tilt)) + along * std::sin(radians(tilt)), outwards, found)) return;
    }
  }

  // Looks both ways along a line past the edge. Returns whether it leaves the level from a place that is in view.
  bool look_along(GapSample sample, const Vec3& axis, const Vec3& across, std::vector<GapSample>& found) const {
    const Vec3 point = lerp(sample.ends[0], sample.ends[1], 0.5) + across * past_rim_m;
    for (const Vec3& direction : {axis, -axis}) {
      if (!sees_void(point, direction)) continue;
      const std::optional<RayHit> behind = scenery_.first_drawn(point, point - direction * stand_off_m);
      const double stand_off = behind ? distance(behind->point, point) - off_rim_m : stand_off_m;
      const Vec3 eye = point - direction * stand_off;
      if (stand_off < min_stand_off_m || !is_in_view(eye)) continue;
      sample.direction = direction;
      sample.eye = eye;
      if (measure(eye, point, across, sample) && is_enclosed(eye)) found.push_back(sample);
      return true;
    }
    return false;
  }

  [[nodiscard]] bool is_in_view(const Vec3& point) const {
    std::vector<std::pair<double, std::uint32_t>> eyes;  // with the square of their distance
    for (const double height : eye_heights_m) {
      eyes.clear();
      eye_tree_.any_leaf_in(
          Box{point, point}.grown({eye_range_m, height, eye_range_m}), [&](const BoxTree::Leaf& leaf) {
            for (const std::uint32_t eye : leaf.items) {
              const Vec3 offset = roofed_eyes_[eye] - point;
              if (length_squared(horizontal(offset)) <= square(eye_range_m) && std::abs(offset.y) <= height)
                eyes.emplace_back(length_squared(offset), eye);
            }
            return false;
          });
      if (eyes.size() >= eyes_asked) break;
    }
    const auto last = eyes.begin() + static_cast<std::ptrdiff_t>(std::min(eyes.size(), eyes_asked));
    std::partial_sort(eyes.begin(), last, eyes.end());
    return std::any_of(eyes.begin(), last,
                       [&](const auto& eye) { return !scenery_.is_anything_drawn(roofed_eyes_[eye.second], point); });
  }

  [[nodiscard]] bool is_enclosed(const Vec3& point) const {
    if (!is_roofed(point)) return false;
    int open = 0;
    for (int ray = 0; ray < rays_all_round; ++ray)
      open += sees_void(point, spiral_direction(ray, rays_all_round)) ? 1 : 0;
    return open <= max_open_share * rays_all_round;
  }

  // Turns the line of sight from the point to one side, and returns where the void ends.
  [[nodiscard]] std::optional<RayHit> end_of_void(const Vec3& eye, const Vec3& point, const Vec3& side) const {
    double open = 0;
    double shut = min_gap_m / 2;
    std::optional<RayHit> end;
    while (!(end = look(eye, point + side * shut - eye))) {
      if (shut > widest_hole_m) return std::nullopt;
      open = std::exchange(shut, shut + std::min(shut, flanks_m.back()));
    }
    for (int i = 0; i < gap_bisections; ++i) {
      const double middle = (open + shut) / 2;
      const std::optional<RayHit> hit = look(eye, point + side * middle - eye);
      (hit ? shut : open) = middle;
      if (hit) end = hit;
    }
    return end;
  }

  // Returns false if the edge is no rim of the gap, but only lies in line with it.
  bool measure(const Vec3& eye, const Vec3& point, const Vec3& across, GapSample& sample) const {
    const auto is_rim = [&](const std::optional<RayHit>& end) {
      return end && dot(end->point - point, sample.direction) < thickest_wall_m;
    };
    const auto size_to = [&](const std::optional<RayHit>& end, const Vec3& side) {
      return is_rim(end) ? dot(end->point - point, side) : infinity;
    };
    const std::optional<RayHit> other_side = end_of_void(eye, point, across);
    if (other_side && !is_rim(other_side)) return false;
    const Vec3 along = cross(across, sample.direction);
    const double size_across = size_to(other_side, across) + past_rim_m;
    const double size_along =
        size_to(end_of_void(eye, point, along), along) + size_to(end_of_void(eye, point, -along), -along);
    sample.width = std::min(size_across, size_along);
    sample.length = std::max(size_across, size_along);
    sample.middle = other_side ? point + across * (size_across / 2 - past_rim_m) : point;
    sample.other_side = other_side ? other_side->triangle : -1;
    sample.is_flanked = other_side && std::ranges::none_of(flanks_m, [&](double flank) {
                          return sees_void(eye, point - across * flank - eye) ||
                                 sees_void(eye, point + across * (size_across + flank) - eye);
                        });
    return sample.width >= min_gap_m;
  }

  [[nodiscard]] static std::vector<Gap> gaps_of(const std::vector<GapSample>& samples) {
    // A sample counts at its edge and in the middle, so that all sides of a wide opening are joined.
    std::vector<Vec3> points;
    for (const GapSample& sample : samples)
      points.insert(points.end(), {sample.ends[0], sample.ends[1], sample.middle});
    DisjointSets sets(static_cast<int>(samples.size()));
    for (const std::vector<int>& cluster : cluster_points(points, same_gap_m)) {
      for (const int index : cluster) sets.join(cluster.front() / 3, index / 3);
    }
    std::map<int, std::vector<GapSample>> groups;
    for (int index = 0; index < std::ssize(samples); ++index) groups[sets.find(index)].push_back(samples[index]);
    return mapped(groups, [](const auto& group) { return gap_of(group.second); });
  }

  [[nodiscard]] static Gap gap_of(const std::vector<GapSample>& samples) {
    const std::vector<Vec3> middles = mapped(samples, &GapSample::middle);
    Gap gap{std::ranges::max(samples, {}, &GapSample::width), most_central(middles), 0};
    gap.widest.eye = std::ranges::find(samples, gap.position, &GapSample::middle)->eye;
    gap.widest.is_flanked = 2 * std::ranges::count(samples, true, &GapSample::is_flanked) > std::ssize(samples);
    const auto farthest_from = [&](const Vec3& point) {
      return std::ranges::max(middles, {}, [&](const Vec3& other) { return distance(other, point); });
    };
    // A long gap cannot be measured from one place.
    const Vec3 end = farthest_from(gap.position);
    const double span = distance(end, farthest_from(end));
    const bool is_whole = std::isfinite(gap.widest.length) && gap.widest.length + rim_pitch_m > span;
    gap.length = is_whole ? gap.widest.length : span + rim_pitch_m;
    return gap;
  }

  // Whether the player also sees what is behind the gap from elsewhere. It then leads outdoors, or only past a pillar.
  [[nodiscard]] bool leads_into_play(const GapSample& sample) const {
    const Vec3 beyond = sample.middle + sample.direction * thickest_wall_m;
    int hits = 0;
    for (int ray = 0; ray < rays_all_round && hits < min_hits_in_play; ++ray) {
      const Vec3 direction = spiral_direction(ray, rays_all_round);
      const std::optional<RayHit> hit = look(beyond, direction);
      if (!hit) continue;
      const Vec3 normal = scenery_.triangle(hit->triangle).normal;
      const Vec3 facing = dot(normal, direction) < 0 ? normal : -normal;
      // The gap's own rim does not count, nor what is seen back through it.
      if (dot(direction, sample.direction) < 0 &&
          (distance(hit->point, sample.middle) < sample.width + thickest_wall_m ||
           is_roofed(hit->point + facing * off_rim_m)))
        continue;
      hits += scenery_.is_seen(hit->point, facing) ? 1 : 0;
    }
    return hits >= min_hits_in_play;
  }

  [[nodiscard]] bool is_bottomless_pit(const GapSample& sample) const {
    const Box shaft = segment_bounds(sample.middle, sample.middle - up(far_m_));
    return looks_down(sample) && sample.width > 2 * context_.body().radius &&
           std::ranges::any_of(level_.volumes, [&](const Volume& volume) {
             return volume.kind == VolumeKind::Kill && bounds_of(volume.shape).overlaps(shaft);
           });
  }

  [[nodiscard]] bool is_fault(const Gap& gap) const {
    const GapSample& widest = gap.widest;
    const double area = widest.width * gap.length;
    const auto is_window = [&](int triangle) { return is_called(level_, scenery_.mesh_of(triangle), window_words); };
    return area >= min_gap_area_m2 && (widest.width <= widest_crack_m || area <= square(widest_hole_m)) &&
           widest.is_flanked &&
           !(is_window(widest.triangle) && (widest.width > widest_crack_m || is_window(widest.other_side))) &&
           !is_bottomless_pit(widest) && !leads_into_play(widest);
  }

  // Of the objects on either side, the smaller is the likelier to be misplaced.
  [[nodiscard]] Flaw flaw_of(const Gap& gap) const {
    std::array sides{gap.widest.triangle, gap.widest.other_side < 0 ? gap.widest.triangle : gap.widest.other_side};
    std::ranges::stable_sort(
        sides, {}, [&](int side) { return length(scenery_.objects()[scenery_.object_of(side)].bounds.size()); });
    const Mesh& mesh = scenery_.mesh_of(sides[0]);
    const std::string& other = scenery_.mesh_of(sides[1]).name;
    return {
        &mesh, gap.position, gap.widest.width * gap.length,
        fmt::format("the void shows through a gap of {:.2g} by {:.1f} m {} at {}, to an eye at {}", gap.widest.width,
                    gap.length, other == mesh.name ? "in " + other : fmt::format("between {} and {}", mesh.name, other),
                    context_.at(gap.position), context_.at(gap.widest.eye))};
  }

  const GeometryContext& context_;
  const Scenery& scenery_;
  const Level& level_;
  double far_m_ = 0;
  std::vector<Vec3> roofed_eyes_;
  BoxTree eye_tree_;
  std::vector<bool> shows_back_;  // by part
  bool has_open_sky_ = false;
};

}  // namespace

std::vector<Flaw> find_void_gaps(const GeometryContext& context) { return VoidFinder(context).find(); }

}  // namespace levelproof
