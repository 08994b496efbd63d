// A Plan is the intermediate form of a city between its genome and its scene. The stages declared here fill it in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generators/city/genome.h"
#include "generators/city/model.h"
#include "generators/generator.h"

namespace levelproof::city {

inline constexpr double section_m = 25;
// The middle of a section is level. The strips between these squares are alleys, and take up the relief.
inline constexpr double terrace_m = 21;
inline constexpr double roadway_m = 11;
// Two solids either touch or are this far apart, which is room to spare for the player and for a coarse navmesh.
inline constexpr double clearance_m = 1.6;

struct Settings {
  int size = 512;        // m each way
  int relief = 0;        // m from the lowest ground to the highest, at most
  double interiors = 0;  // the share of the buildings that can be entered
  int spawns = 4;        // of each team
  bool is_mirrored = false;
  // Densities from 0 to 1 that override the genome's.
  std::optional<double> buildings{};
  std::optional<double> props{};

  [[nodiscard]] int sections() const { return size / static_cast<int>(section_m); }
};

enum class Use : std::uint8_t { Street, Building, Park, Plaza, Yard, Base };

struct Section {
  int column = 0;
  int row = 0;
  Vec3 centre{};  // on its ground
  Use use = Use::Building;
  bool has_marker = false;
  int building = -1;  // index into Plan::pieces
  std::vector<Plot> claims{};
};

enum class Role : std::uint8_t { Ground, Border, Building, Wall, LowProp, HighProp, Tree, Marker };

// A piece becomes a scene node, whose name is `stem` and a number.
struct Piece {
  std::string stem{};
  Role role = Role::Marker;
  Vec3 origin{};
  Model model{};  // in the city's space
  NodeExtras extras{};
  bool is_numbered = true;
};

// The origin is the middle of the city. Red starts in the west, at -x, and blue in the east.
struct Plan {
  Settings settings;
  Genome genome;
  std::vector<Section> sections{};  // row by row
  std::vector<Piece> pieces{};

  [[nodiscard]] int sections_per_side() const { return settings.sections(); }
  [[nodiscard]] bool has(int column, int row) const;
  [[nodiscard]] Section& at(int column, int row) { return sections[row * sections_per_side() + column]; }
  [[nodiscard]] const Section& at(int column, int row) const { return sections[row * sections_per_side() + column]; }
  [[nodiscard]] bool is_street(int column, int row) const {
    return has(column, row) && at(column, row).use == Use::Street;
  }
  [[nodiscard]] double gene(SectionGene gene, const Section& section) const;
  // The east of a mirrored city is not built, but copied.
  [[nodiscard]] bool is_mirror_image(const Section& section) const {
    return settings.is_mirrored && section.centre.x > 0;
  }

  // Whether a plot in or beside the section keeps its distance from every claim and from the border.
  [[nodiscard]] bool is_free(const Section& section, const Plot& plot) const;
  [[nodiscard]] bool is_level(const Section& section, const Plot& plot) const;
  // Places the piece's model, and claims its ground.
  void add(Section& section, Piece piece, const Placement& placement);
};

// The stages, in order.
void lay_out(Plan& plan);
void raise_relief(Plan& plan);
void place_teams(Plan& plan);
void raise_buildings(Plan& plan);
void close_alleys(Plan& plan);
void place_items(Plan& plan);
void place_props(Plan& plan);
void mirror_pieces(Plan& plan);
void lay_ground(Plan& plan);
void close_border(Plan& plan);

[[nodiscard]] Settings settings_of(const Rules& rules);  // throws InputError
[[nodiscard]] Plan plan_of(const Settings& settings, const Genome& genome);
[[nodiscard]] Scene scene_of(const Plan& plan);

}  // namespace levelproof::city
