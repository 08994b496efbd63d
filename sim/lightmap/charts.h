// Groups the drawn faces into lightmap charts: connected pieces that share a room, a category and a plane.
#pragma once

#include <string>
#include <vector>

#include "level/profile.h"
#include "sim/lightmap/shadows.h"
#include "sim/rooms/rooms.h"

namespace levelproof::lightmap {

// A position in a chart or an atlas, in texels. The centre of the first texel is (0, 0).
struct TexelPoint {
  double x = 0;
  double y = 0;
};

// The middles of its outermost texels lie on its rectangle. So bilinear filtering never reads another chart, and two
// charts that meet both have samples on the line where they do.
struct Chart {
  std::vector<Face> faces{};
  int room = -1;
  double scale = 1;  // of the texel density, by the settings
  double area = 0;   // m^2
  Box bounds{};
  Vec3 normal{};
  Vec3 corner{};                    // of the least rectangle that holds it
  Vec3 along{};                     // that rectangle's longer side
  Vec3 across{};                    // and its shorter one
  bool is_lit_from_behind = false;  // it is double-sided, and the player sees only its back

  int width = 0;  // texels
  int height = 0;
  int atlas = -1;
  int x = 0;  // of its first texel in the atlas
  int y = 0;

  [[nodiscard]] TexelPoint texel_of(const Vec3& point) const {
    return {std::clamp(dot(point - corner, along) / length_squared(along), 0.0, 1.0) * (width - 1),
            std::clamp(dot(point - corner, across) / length_squared(across), 0.0, 1.0) * (height - 1)};
  }
  // m, the longer side of one texel.
  [[nodiscard]] double texel_size() const {
    return std::max(length(along) / (width - 1), length(across) / (height - 1));
  }
};

// Faces that bend by less than this count as one plane: 15 degrees.
inline constexpr double min_flat_cosine = 0.966;

// The charts have no size in texels yet.
[[nodiscard]] std::vector<Chart> charts_of(const Level& level, const Rooms& rooms, const Lighting& settings);

// The names in `settings.scales` that no room, mesh or category has.
[[nodiscard]] std::vector<std::string> unused_scales(const Level& level, const RoomGraph& graph,
                                                     const Lighting& settings);

}  // namespace levelproof::lightmap
