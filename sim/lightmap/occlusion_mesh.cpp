#include "sim/lightmap/occlusion_mesh.h"

#include "core/golden_angle.h"
#include "level/mesh/polygon.h"

namespace levelproof::lightmap {
namespace {

constexpr int rays_per_vertex = 48;

// A rectangle of texels, with inclusive bounds.
struct Quad {
  int left;
  int top;
  int right;
  int bottom;
};

// Cosine-weighted directions. Every vertex uses the same ones, so that there is no noise.
std::array<Vec3, rays_per_vertex> sky_directions() {
  std::array<Vec3, rays_per_vertex> directions;
  for (int i = 0; i < rays_per_vertex; ++i) {
    const double share = (i + 0.5) / rays_per_vertex;
    directions[i] = heading_of(i * golden_angle_rad) * std::sqrt(share) + up(std::sqrt(1 - share));
  }
  return directions;
}

class BakeMesh {
 public:
  BakeMesh(const Chart& chart, const std::vector<Texel>& texels, const Shadows& shadows, double range)
      : chart_(chart), texels_(texels), shadows_(shadows), range_(range), is_vertex_(texels.size()) {
    result_.shares.resize(texels.size());
  }

  Occlusion run(const std::vector<const Triangle*>& casters) {
    cover({0, 0, chart_.width - 1, chart_.height - 1}, casters);
    return std::move(result_);
  }

 private:
  [[nodiscard]] int index_of(int x, int y) const { return y * chart_.width + x; }

  [[nodiscard]] Box bounds_of(const Quad& quad) const {
    Box box;
    for (int y = quad.top; y <= quad.bottom; ++y) {
      for (int x = quad.left; x <= quad.right; ++x) {
        if (texels_[index_of(x, y)].is_used) box.add(texels_[index_of(x, y)].point);
      }
    }
    return box;
  }

  [[nodiscard]] bool has_all_corners(const Quad& quad) const {
    return texels_[index_of(quad.left, quad.top)].is_used && texels_[index_of(quad.right, quad.top)].is_used &&
           texels_[index_of(quad.left, quad.bottom)].is_used && texels_[index_of(quad.right, quad.bottom)].is_used;
  }

  void cover(const Quad& quad, const std::vector<const Triangle*>& casters) {
    const Box box = bounds_of(quad);
    if (box.empty()) return;
    const double radius = length(box.size()) / 2;
    double gap = infinity;
    std::vector<const Triangle*> near;
    for (const Triangle* caster : casters) {
      const double apart = distance(nearest_point(*caster, box.centre()), box.centre()) - radius;
      if (apart < range_) near.push_back(caster);
      gap = std::min(gap, apart);
    }
    const int wide = quad.right - quad.left;
    const int tall = quad.bottom - quad.top;
    if (near.empty()) {
      result_.triangles += 2;
    } else if (std::max(wide, tall) == 1 || (radius < gap / 2 && has_all_corners(quad))) {
      shade(quad);
    } else if (wide > tall) {
      cover({quad.left, quad.top, quad.left + wide / 2, quad.bottom}, near);
      cover({quad.left + wide / 2, quad.top, quad.right, quad.bottom}, near);
    } else {
      cover({quad.left, quad.top, quad.right, quad.top + tall / 2}, near);
      cover({quad.left, quad.top + tall / 2, quad.right, quad.bottom}, near);
    }
  }

  void shade(const Quad& quad) {
    result_.triangles += 2;
    const std::array corners{vertex(quad.left, quad.top), vertex(quad.right, quad.top), vertex(quad.left, quad.bottom),
                             vertex(quad.right, quad.bottom)};
    for (int y = quad.top; y <= quad.bottom; ++y) {
      for (int x = quad.left; x <= quad.right; ++x) {
        if (is_vertex_[index_of(x, y)]) continue;
        const double along = static_cast<double>(x - quad.left) / (quad.right - quad.left);
        const double down = static_cast<double>(y - quad.top) / (quad.bottom - quad.top);
        result_.shares[index_of(x, y)] =
            std::lerp(std::lerp(corners[0], corners[1], along), std::lerp(corners[2], corners[3], along), down);
      }
    }
  }

  double vertex(int x, int y) {
    const int index = index_of(x, y);
    if (!is_vertex_[index] && texels_[index].is_used) result_.shares[index] = hidden_share(texels_[index]);
    is_vertex_[index] = true;
    return result_.shares[index];
  }

  [[nodiscard]] double hidden_share(const Texel& texel) const {
    const PlaneAxes axes(texel.start, texel.normal);
    double sum = 0;
    for (const Vec3& direction : directions_) {
      if (const std::optional<RayHit> hit = shadows_.rays().first_hit(texel.start, axes.from_local(direction * range_)))
        sum += std::max(0.0, 1 - distance(hit->point, texel.start) / range_);
    }
    return sum / rays_per_vertex;
  }

  const Chart& chart_;
  const std::vector<Texel>& texels_;
  const Shadows& shadows_;
  double range_;  // m
  std::array<Vec3, rays_per_vertex> directions_ = sky_directions();
  std::vector<bool> is_vertex_;
  Occlusion result_;
};

}  // namespace

Occlusion occlusion_of(const Chart& chart, const std::vector<Texel>& texels, const Shadows& shadows,
                       const TriangleIndex& casters, double range) {
  std::vector<const Triangle*> near;
  casters.gather(chart.bounds.grown(range), near);
  // What lies in the chart's plane or behind it hides nothing.
  const Plane plane = Plane::through(chart.corner, chart.normal * (chart.is_lit_from_behind ? -1 : 1));
  double lowest = 0;
  for (const Texel& texel : texels) {
    if (texel.is_used) lowest = std::min(lowest, plane.distance_to(texel.point));
  }
  std::erase_if(near, [&](const Triangle* caster) {
    return std::ranges::all_of(caster->corners,
                               [&](const Vec3& at) { return plane.distance_to(at) < lowest + lift_m; });
  });
  return BakeMesh(chart, texels, shadows, range).run(near);
}

}  // namespace levelproof::lightmap
