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
#include "sim/navigation/height_set.h"

namespace levelproof {

// The optimistic body is this much thinner, so that rounding never closes a gap that the controller gets through.
inline constexpr double column_slack_m = 1e-4;

// Heights of the feet that no one triangle blocks over the whole square.
struct Span {
  double low = -infinity;  // -infinity: nothing is below, and a body here leaves the world
  double high = infinity;
  float clear_low = 0;  // from clear_low to clear_high the body surely fits, anywhere in the square
  float clear_high = 0;
  float rest = 0;  // the lowest height at which it fits at the square's centre; infinity if there is none
  int cell = -1;
  int first_foothold = -1;
  int tilt : 30 = -1;  // only over rolling ground
  bool has_steep_floor : 1 = false;
  bool opens_upward : 1 = false;  // it ends at a one-way platform, through which the body can rise into the next span
};

// Two parallel planes, between which a surface lies.
struct Slope {
  float low;  // at the square's centre
  float high;
  float along_x = 0;  // m of rise for each metre
  float along_z = 0;

  // Anywhere within `spread` of a point, along each axis.
  [[nodiscard]] Heights at(const Vec3& from_centre, double spread) const {
    const double rise = along_x * from_centre.x + along_z * from_centre.z;
    const double leeway = spread * (std::abs(along_x) + std::abs(along_z));
    return {low + rise - leeway, high + rise + leeway};
  }
};

// Where a span of a large square ends at each point, as heights of the feet.
struct Tilt {
  static constexpr auto far = std::numeric_limits<float>::infinity();

  Slope floor{-far, -far};
  Slope ceiling{far, far};
};

struct Stance {
  double feet;                // m, height
  Vec3 contact;               // the point that carries the body
  float gradient;             // of the face that it stands on; 0 on an edge
  bool is_firm;               // false if it only holds on to an edge
  std::uint8_t tight_sides;   // a bit for each of -x, +x, -z and +z, if something may block the step to that side
  bool faces_up;              // the ground's front side is up
  bool is_by_hazard = false;  // a little way from here, the body dies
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
  bool is_crease = false;  // a wedge between faces that oppose each other
  int stance = -1;         // in the space grid
};

struct Column {
  std::vector<Span> spans;  // from the bottom up
  // Foothold::span is an index into `spans`.
  std::vector<std::pair<Foothold, std::optional<Stance>>> footholds;
  std::vector<Tilt> tilts;  // none, or one for each span

  void clear() {
    spans.clear();
    footholds.clear();
    tilts.clear();
  }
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
  Vec3 nearest;  // its point nearest to the square's centre, in the XZ plane; that of its bounds if it is a speck
  bool is_speck = false;  // it is so small beside the square that its bounds say about as much as it does
};

// Keeps the triangles that matter to the square.
void select_near(const Square& square, const Body& body, std::span<const NearTriangle> triangles,
                 std::vector<NearTriangle>& near);

enum class Relief : std::uint8_t {
  Plain,    // only level sheets without an edge are near, so the column is the same all over the square
  Rolling,  // so are gentle slopes, however many faces they have
  Broken,
};

// What one triangle makes of the square.
[[nodiscard]] Relief relief_of(const Square& square, const Body& body, const Footing& footing,
                               const Triangle& triangle);
[[nodiscard]] Relief relief_of(const Square& square, const Body& body, const Footing& footing,
                               std::span<const NearTriangle> near);

// Holds scratch space, so each thread needs its own.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(const Body& body);

  // The column is valid until the next call.
  [[nodiscard]] const Column& build(const Square& square, std::span<const NearTriangle> near, bool is_plain);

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
    bool is_speck = false;
    bool is_measured = false;  // `somewhere` is as tight as it gets
  };

  // The squares of the first pass are many, and take quick bounds. Those that are split on request take tight ones.
  [[nodiscard]] bool is_coarse() const { return square_.size > body_.radius / 2; }
  [[nodiscard]] double droop_at(double aside) const;
  [[nodiscard]] Heights bounds_from(const Triangle& triangle, double aside) const;
  void find_obstacles(std::span<const NearTriangle> near);
  void add_obstacle(const NearTriangle& near, double plan_distance);
  void measure_at_centre(Obstacle& obstacle);
  void measure_somewhere(Obstacle& obstacle) const;
  [[nodiscard]] Heights blocked_everywhere(const Obstacle& obstacle) const;
  void add_sheet(const Triangle& triangle);
  void find_spans(Column& column) const;
  void find_clear_heights(Span& span) const;
  void find_footholds(Column& column, int span);
  void add_face_support(const Obstacle& obstacle, const Span& span);
  void add_perch_support(const Obstacle& obstacle, const Span& span, const Vec3& from, const Vec3& to);
  void add_support(const Obstacle& obstacle, const Span& span, Heights ground, const Vec3& nearest);
  [[nodiscard]] bool adds_nothing(const Foothold& support) const;
  void keep(Foothold support);
  [[nodiscard]] bool is_opposed(const Vec3& nearest, Heights feet) const;
  [[nodiscard]] bool is_buried(const Vec3& nearest, double range, Heights feet);
  void measure_somewhere_for_box(Obstacle& obstacle) const;
  void add_box_support(const Obstacle& obstacle, const Span& span, const Triangle& part);
  [[nodiscard]] bool is_buried_for_box(const Triangle& part, Heights feet) const;
  void add_wedge(Column& column, int span) const;
  [[nodiscard]] std::vector<Contact> contacts_at(double low, double high) const;
  [[nodiscard]] bool slides_off(std::span<const Contact> contacts) const;
  void find_stances(Column& column) const;
  [[nodiscard]] std::uint8_t tight_sides_of(double feet, double ground) const;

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
  std::vector<std::pair<double, const NearTriangle*>> highest_first_;
  double lowest_ = 0;  // the body rests on nothing below this height
  HeightSet blocked_;  // everywhere in the square
  HeightSet at_centre_;
  HeightSet intruded_;              // somewhere in the square
  std::vector<Foothold> supports_;  // of one span, more than a step apart
  int burials_left_ = 0;
};

}  // namespace levelproof
