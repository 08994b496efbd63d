// A Plan is the intermediate form of a dungeon, which the generator's stages fill in. Each stage has a file of its own.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/random.h"
#include "generators/generator.h"
#include "generators/shapes.h"

namespace levelproof::dungeon {

// Storeys go down. Floors differ by up to 0.6 m and ceilings are under 6 m, so no two storeys meet.
inline constexpr double storey_height_m = 7;
// A chamber's corners are at most this many of its radii from its centre.
inline constexpr double corner_reach = 1.4;
inline constexpr double riser_m = 0.15;
inline constexpr double tread_m = 0.42;
inline constexpr double landing_m = 2;

using Color = std::array<double, 3>;

struct Style {
  std::string name;
  Color stone;  // linear RGB
  Color trim;
  Color paving;
  Color fire;
  int column_sides;
  // The right half of a gate from the top of its upright jamb to its apex, in half widths and heights.
  std::array<std::pair<double, double>, 3> gate;
};

[[nodiscard]] std::vector<Style> styles();

struct Settings {
  int rooms = 20;
  int storeys = 2;
  std::optional<int> cycles{};  // if empty, the default number, or as many as fit
  std::optional<int> locks{};
  double column_density = 0.5;
  Style style{};
};

// Where a tunnel meets a chamber.
struct Gate {
  int chamber = -1;
  double bearing = 0;  // of its wall's outward normal
  int wall = -1;       // it lies between this corner of the outline and the next
  Vec3 foot{};         // the middle of its threshold
  double width = 0;    // m
  double height = 0;   // m
  // From the left end of the threshold over the apex to the right end, as seen from the chamber.
  std::vector<Vec3> polygon{};
};

struct Tunnel {
  std::array<Gate, 2> gates{};  // the first is in the older chamber
  bool is_stairs = false;
  bool is_on_cycle = false;
};

struct Torch {
  Vec3 position;  // on the wall
  Vec3 facing;
};

// An opening in a floor.
struct Hole {
  Vec3 centre;
  double depth;  // m; infinite if it has no bottom
};

struct Chamber {
  Vec3 centre{};      // on the floor
  double radius = 0;  // m, about the distance to each wall
  int storey = 0;
  int parent = -1;  // the tunnel by which it was added
  std::vector<int> tunnels{};
  std::vector<Vec3> outline{};
  Plane ceiling{};
  std::vector<Pillar> pillars{};
  std::vector<Torch> torches{};
  std::vector<Sphere> taken{};  // ground that something stands on
  std::optional<Hole> hole{};
};

// Each kind is one material, and also the category of the meshes that use it.
enum class MaterialKind : std::uint8_t {
  Floor,
  Wall,
  Ceiling,
  Column,
  Gate,
  Stairs,
  Door,
  Torch,
  Flame,
  Prop,
  Key,
  Item,
  Goal
};

[[nodiscard]] std::string_view name_of(MaterialKind material);

// A marker, or a thing that stands in a chamber.
struct Piece {
  std::string name{};
  int chamber = -1;
  Vec3 position{};
  MaterialKind material = MaterialKind::Prop;
  Shape shape{};
  NodeExtras extras{};
};

struct Door {
  std::string name{};
  int tunnel = -1;  // it stands just behind the first gate
  int key = -1;     // index into the pieces
};

struct Plan {
  Settings settings{};
  std::vector<Chamber> chambers{};  // the player starts in the first
  std::vector<Tunnel> tunnels{};
  std::vector<Door> doors{};  // in an order in which they can be opened
  std::vector<Piece> pieces{};
  int goal_chamber = -1;
};

// The stages, in order.
void lay_out(Plan& plan, Random& random);         // chambers and tunnels, as circles and lines
void shape_chambers(Plan& plan, Random& random);  // outlines, ceilings and gates
void raise_columns(Plan& plan, Random& random);
void place_progression(Plan& plan, Random& random);  // the spawn, the goal, doors and keys
void furnish(Plan& plan, Random& random);            // torches, props, items and creatures
[[nodiscard]] PlantedFault plant_fault(Plan& plan, const std::string& kind, Random& random);
[[nodiscard]] RoomGraph room_graph_of(const Plan& plan);
[[nodiscard]] Scene scene_of(const Plan& plan);

[[nodiscard]] std::vector<FaultSpec> fault_specs();

// Sets the gate's polygon from its foot, width and height. `skew` shifts the apex sideways, in half widths.
void shape_gate(Gate& gate, const Style& style, double skew);
// Finds a free circle of this radius and marks it as taken. Columns are removed if there is no other room.
[[nodiscard]] Vec3 claim_ground(Chamber& chamber, double radius, Random& random);
[[nodiscard]] Piece key_piece(const std::string& name, int chamber, const Vec3& ground);
// The chambers that can be walked to from the first without the shut tunnels, the nearest first.
[[nodiscard]] std::vector<int> chambers_before(const Plan& plan, const std::vector<int>& shut_tunnels);
// The tunnels on the path from the first chamber to this one.
[[nodiscard]] std::vector<int> tunnels_to(const Plan& plan, int chamber);

// The height profile of a tunnel's floor. A share runs from 0 at the first gate to 1 at the second.
struct TunnelProfile {
  double first_step = 0;  // where the stairs begin and end
  double last_step = 1;
  int steps = 0;
  double top = 0;  // m, the heights of the two gates' feet
  double bottom = 0;

  [[nodiscard]] double step_share(int step) const { return first_step + (last_step - first_step) * step / steps; }
  // Step 0 is the first below the upper landing, and step `steps` is the lower landing.
  [[nodiscard]] double step_height(int step) const { return top + (bottom - top) * (step + 1) / (steps + 1); }
};

[[nodiscard]] TunnelProfile profile_of(const Tunnel& tunnel);
// The tunnel's cross-section, in the order of the first gate's polygon, with its floor at the given height.
[[nodiscard]] std::vector<Vec3> section_of(const Tunnel& tunnel, double share, double floor);

[[nodiscard]] std::string chamber_name(int chamber);
[[nodiscard]] std::string tunnel_name(const Plan& plan, int tunnel);
[[nodiscard]] std::string gate_name(int tunnel, int end);

}  // namespace levelproof::dungeon
