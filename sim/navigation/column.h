// Computes the column above one square of the XZ plane: the heights at which a walking body fits, and where it stands.
//
// Spans and footholds are optimistic: wherever in the square the body really fits or stands, they say that it might. A
// stance is exact: the body really stands there, at the square's centre. The two converge as squares shrink.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "level/profile.h"
#include "sim/collision/footing.h"

namespace levelproof {

// The optimistic body is this much thinner, so that rounding never closes a gap that the controller gets through.
inline constexpr double column_slack_m = 1e-4;

// A range of heights, whose ends may be infinite.
struct Heights {
  double low;
  double high;
};

inline Heights overlap(const Heights& a, const Heights& b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

// The height in the range that is nearest to `wanted`, with `margin` to spare above and below where there is as much.
inline double nearest_within(const Heights& range, double wanted, double margin) {
  const double spare = std::min(margin, (range.high - range.low) / 2);
  return std::min(std::max(wanted, range.low + spare), range.high - spare);
}

// Heights of the feet that no one triangle blocks over the whole square.
struct Span {
  double low = -infinity;  // -infinity: nothing is below, and a body here leaves the world
  double high = infinity;
  float clear_low = 0;  // from clear_low to clear_high the body surely fits, anywhere in the square
  float clear_high = 0;
  int cell = -1;
  int first_foothold = -1;
  bool has_steep_floor = false;
};

struct Stance {
  double feet;     // m, height
  Vec3 contact;    // the point that carries the body
  float gradient;  // of the face that it stands on; 0 on an edge
  bool is_firm;    // false if it only holds on to an edge
  bool is_tight;   // something is so near that it may block the step to the next square
  bool faces_up;   // the ground's front side is up
};

// Ground that the body might stand on, at one level within a span. Every field is a bound.
struct Foothold {
  float ground_low;  // height of the contact
  float ground_high;
  float feet_low;
  float feet_high;
  float landing;  // the feet must be at least this high to land on it; infinity if it can only be walked onto
  int span = -1;
  int next = -1;           // in the same span
  bool may_catch = false;  // a body that comes from no more than a step below might stick on its edge, at any height
  bool is_wedge = false;   // no ground, but the body might stick here between steep faces
  bool is_afloat = false;  // no ground, but the heights at which it might swim or hang on a ladder
};

struct Column {
  std::vector<Span> spans;  // from the bottom up
  // Foothold::span is an index into `spans`.
  std::vector<std::pair<Foothold, std::optional<Stance>>> footholds;
};

struct Square {
  Vec3 centre;  // y is 0
  double size;

  [[nodiscard]] double half_diagonal() const { return size * std::numbers::sqrt2 / 2; }
  [[nodiscard]] std::array<Vec3, 4> corner_offsets() const {
    const double half = size / 2;
    return {{{-half, 0, -half}, {half, 0, -half}, {half, 0, half}, {-half, 0, half}}};
  }
};

// A triangle that a body somewhere in a square might touch.
struct NearTriangle {
  const Triangle* triangle;
  Vec3 nearest;  // its point nearest to the square's centre, in the XZ plane
};

// Keeps the triangles that matter to the square.
void select_near(const Square& square, const Body& body, std::span<const NearTriangle> triangles,
                 std::vector<NearTriangle>& near);

enum class Relief : std::uint8_t {
  Plain,   // only level sheets without an edge are near, so the column is the same all over the square
  Smooth,  // so are gentle slopes, each of which covers all of it
  Broken,
};

[[nodiscard]] Relief relief_of(const Square& square, const Body& body, std::span<const NearTriangle> near);

// Holds scratch space, so each thread needs its own.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(const Body& body);

  // The column is valid until the next call.
  [[nodiscard]] const Column& build(const Square& square, std::span<const NearTriangle> near, Relief relief);

 private:
  // What one triangle blocks.
  struct Obstacle {
    const Triangle* triangle;
    Vec3 nearest;
    double plan_distance;
    BlockedHeights at_centre;
    Heights everywhere;  // in the square
    Heights somewhere;
    double contact_y;  // near the height at which a body in the square rests on it
  };

  [[nodiscard]] Obstacle obstacle_of(const NearTriangle& near) const;
  [[nodiscard]] Heights blocked_everywhere(const Obstacle& obstacle) const;
  [[nodiscard]] Obstacle sheet_of(const Triangle& triangle) const;
  [[nodiscard]] bool is_blocked(Heights heights) const;
  void block(Heights heights);
  void find_spans(Column& column) const;
  void find_clear_heights(Span& span);
  void find_footholds(Column& column, int span);
  void add_face_support(const Obstacle& obstacle, const Span& span);
  void add_perch_support(const Obstacle& obstacle, const Span& span, const Vec3& from, const Vec3& to);
  void add_support(const Obstacle& obstacle, const Span& span, Heights ground, const Vec3& nearest);
  [[nodiscard]] bool is_opposed(const Vec3& nearest, Heights feet) const;
  [[nodiscard]] bool is_buried(const Vec3& nearest, double range, Heights feet) const;
  [[nodiscard]] Obstacle box_obstacle_of(const NearTriangle& near) const;
  void add_box_support(const Obstacle& obstacle, const Span& span, const Triangle& part);
  [[nodiscard]] bool is_buried_for_box(const Triangle& part, Heights feet) const;
  void add_wedge(Column& column, int span) const;
  [[nodiscard]] bool slides_off(double low, double high) const;
  void find_stances(Column& column) const;
  [[nodiscard]] bool is_tight(double feet, double ground) const;

  Body body_;
  Capsule capsule_;
  Footing footing_;
  double overhang_;  // m from an edge, within which the body can land on it
  double hold_;      // m from an edge, within which it can stay on it
  double sag_;
  double steepest_gradient_;
  Square square_{};
  Column column_;
  std::vector<Obstacle> obstacles_;
  std::vector<std::pair<double, const NearTriangle*>> nearest_first_;
  std::vector<Heights> blocked_;  // everywhere in the square; apart, and in order
  std::vector<Heights> heights_;
  std::vector<Foothold> supports_;
};

}  // namespace levelproof
