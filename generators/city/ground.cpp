// Builds the city's ground mesh, with as few faces as its materials and slopes allow, and the wall around the city.
#include "generators/city/plan.h"
#include "level/mesh/polygon.h"

namespace levelproof::city {
namespace {

constexpr double border_height_m = 6;
constexpr double border_thickness_m = 1;
constexpr double clip_headroom_m = 3;

// On each axis a section has four bands: the strip before it, then three of terrace, with the roadway in the middle.
constexpr int bands_per_section = 4;
constexpr int strip_band = 0;
constexpr int road_band = 2;

// A line between two bands.
struct Line {
  double position;  // m
  int section;      // the column or row whose height it has
};

std::vector<Line> lines_of(const Plan& plan) {
  std::vector<Line> lines{{-plan.settings.size / 2.0, 0}};
  for (int section = 0; section < plan.sections_per_side(); ++section) {
    for (const double width : {-terrace_m, -roadway_m, roadway_m, terrace_m})
      lines.push_back({plan.at(section, 0).centre.x + width / 2, section});
  }
  lines.push_back({plan.settings.size / 2.0, plan.sections_per_side() - 1});
  return lines;
}

MaterialKind surface_of(Use use) {
  if (use == Use::Park) return MaterialKind::Grass;
  if (use == Use::Plaza) return MaterialKind::Tiles;
  return use == Use::Yard || use == Use::Base ? MaterialKind::Gravel : MaterialKind::Pavement;
}

class GroundBuilder {
 public:
  explicit GroundBuilder(const Plan& plan)
      : plan_(plan), lines_(lines_of(plan)), bands_(static_cast<int>(lines_.size()) - 1), is_laid_(bands_ * bands_) {}

  Model lay() {
    for (int z = 0; z < bands_; ++z) {
      for (int x = 0; x < bands_; ++x) {
        if (is_laid_[z * bands_ + x]) continue;
        is_level(x, z) ? lay_level(x, z) : lay_slope(x, z);
      }
    }
    return std::move(model_);
  }

 private:
  [[nodiscard]] Vec3 corner(int x, int z) const {
    return {lines_[x].position, plan_.at(lines_[x].section, lines_[z].section).centre.y, lines_[z].position};
  }

  [[nodiscard]] bool is_level(int x, int z) const {
    const double height = corner(x, z).y;
    return corner(x + 1, z).y == height && corner(x, z + 1).y == height && corner(x + 1, z + 1).y == height;
  }

  // Whether a roadway runs through a band, on its way between the middles of two sections or out to the border.
  template <typename IsStreet>
  [[nodiscard]] bool has_road(int band, const IsStreet& is_street) const {
    const int after = (band + road_band) / bands_per_section;
    return is_street(std::max(after - 1, 0)) && is_street(std::min(after, plan_.sections_per_side() - 1));
  }

  [[nodiscard]] MaterialKind material_at(int x, int z) const {
    const int column = lines_[x].section;
    const int row = lines_[z].section;
    const bool is_in_row = z % bands_per_section == road_band;
    const bool is_in_column = x % bands_per_section == road_band;
    if (is_in_row && is_in_column && plan_.is_street(column, row)) return MaterialKind::Asphalt;
    if (is_in_row != is_in_column &&
        (is_in_row ? has_road(x, [&](int other) { return plan_.is_street(other, row); })
                   : has_road(z, [&](int other) { return plan_.is_street(column, other); })))
      return MaterialKind::Asphalt;
    if (x % bands_per_section == strip_band || z % bands_per_section == strip_band) return MaterialKind::Pavement;
    return surface_of(plan_.at(column, row).use);
  }

  // Adds the widest level rectangle of one material that begins here, extended as far south as possible.
  void lay_level(int west, int north) {
    const MaterialKind material = material_at(west, north);
    const auto fits = [&](int from, int to, int z) {
      for (int x = from; x < to; ++x) {
        if (is_laid_[z * bands_ + x] || !is_level(x, z) || material_at(x, z) != material) return false;
      }
      return true;
    };
    int east = west + 1;
    while (east < bands_ && fits(east, east + 1, north)) ++east;
    int south = north + 1;
    while (south < bands_ && fits(west, east, south)) ++south;
    for (int z = north; z < south; ++z) std::fill_n(is_laid_.begin() + z * bands_ + west, east - west, true);
    add_face(model_.parts[material],
             std::array{corner(west, south), corner(east, south), corner(east, north), corner(west, north)});
  }

  // Where four terraces meet, the quad may not be planar. Its diagonal is chosen to be the same in a mirrored city.
  void lay_slope(int x, int z) {
    const std::array corners{corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z), corner(x, z)};
    const std::size_t first = corners[0].y + corners[2].y > corners[1].y + corners[3].y ? 0 : 1;
    Shape& shape = model_.parts[material_at(x, z)];
    add_face(shape, std::array{corners[first], corners[first + 1], corners[first + 2]});
    add_face(shape, std::array{corners[first], corners[first + 2], corners[(first + 3) % 4]});
  }

  const Plan& plan_;
  std::vector<Line> lines_;
  int bands_;
  std::vector<bool> is_laid_;
  Model model_;
};

Model ring_wall(double half, double bottom, double top) {
  const double outer = half + border_thickness_m;
  Model model;
  for (int turns = 0; turns < 4; ++turns)
    model.add_box(MaterialKind::Concrete, Placement{{}, turns}.of(Plot{-outer, half, half, outer}), bottom, top);
  return model;
}

}  // namespace

void lay_ground(Plan& plan) {
  plan.pieces.push_back(
      {.stem = "ground", .role = Role::Ground, .model = GroundBuilder(plan).lay(), .is_numbered = false});
}

// A clip above the wall keeps in even a body that gets onto the roofs.
void close_border(Plan& plan) {
  const double half = plan.settings.size / 2.0;
  double wall_top = 0;
  for (const Section& section : plan.sections) wall_top = std::max(wall_top, section.centre.y + border_height_m);
  double highest = wall_top;
  for (const Piece& piece : plan.pieces) highest = std::max(highest, piece.model.bounds().max.y);
  plan.pieces.push_back(
      {.stem = "border", .role = Role::Border, .model = ring_wall(half, 0, wall_top), .is_numbered = false});
  plan.pieces.push_back({.stem = "clip_border",
                         .role = Role::Border,
                         .model = ring_wall(half, wall_top, highest + clip_headroom_m),
                         .is_numbered = false});
}

}  // namespace levelproof::city
