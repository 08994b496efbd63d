// Models the city's props and scatters them over the sections. All dimensions are in metres.
#include <span>

#include "generators/city/plan.h"
#include "generators/shapes.h"

namespace levelproof::city {
namespace {

// The share of the prop slots that are filled.
constexpr double fewest_props = 0.3;
constexpr double max_props = 0.95;
// One gene says both whether there is a prop and which: the kinds repeat this often over its range.
constexpr double kind_cycles = 16;

// Each prop is modelled with its length along x.
struct Prop {
  const char* name;
  Role role;
  Model (*build)();
};

Model block(MaterialKind material, double length, double width, double height) {
  Model model{.claims = {Plot::around(0, 0, length, width)}};
  model.add_box(material, model.claims.front(), 0, height);
  return model;
}

Model car_model() {
  Model model = block(MaterialKind::Paint, 4.4, 1.8, low_cover_m);
  model.add_roof(MaterialKind::Glass, MaterialKind::Glass, {-2, -0.85, 1, 0.85}, {-1.8, -0.7, 0.6, 0.7}, low_cover_m,
                 1.8);
  return model;
}

Model bench_model() {
  Model model = block(MaterialKind::Wood, 2, 0.7, 0.45);
  model.add_box(MaterialKind::Wood, {-1, -0.35, 1, -0.25}, 0.45, low_cover_m);
  return model;
}

Model planter_model() {
  Model model{.claims = {Plot::around(0, 0, 3, 1.4)}};
  model.add_block(MaterialKind::Stone, MaterialKind::Grass, model.claims.front(), 0, low_cover_m);
  return model;
}

Model tree_model() {
  Model model = block(MaterialKind::Wood, 0.6, 0.6, 3.6);
  model.claims = {Plot::around(0, 0, 2, 2)};
  model.add_shape(MaterialKind::Leaves, lathe_shape({}, {{3.2, 1.2}, {4.8, 2.5}, {7.4, 0.7}}, 6));
  return model;
}

Model shelter_model() {
  Model model{.claims = {{-2, -0.8, 2, 0.8}}};
  model.add_box(MaterialKind::Glass, {-2, -0.8, 2, -0.7}, 0, 2.5);
  model.add_box(MaterialKind::Metal, model.claims.front(), 2.5, 2.6);
  return model;
}

Model statue_model() {
  Model model = block(MaterialKind::Stone, 2, 2, 2.2);
  model.add_roof(MaterialKind::Stone, MaterialKind::Stone, Plot::around(0, 0, 1, 1), {}, 2.2, 7);
  return model;
}

constexpr Prop car{"car", Role::LowProp, car_model};
constexpr Prop bench{"bench", Role::LowProp, bench_model};
constexpr Prop planter{"planter", Role::LowProp, planter_model};
constexpr Prop barrier{"barrier", Role::LowProp, [] { return block(MaterialKind::Concrete, 3.6, 0.6, low_cover_m); }};
constexpr Prop skip{"skip", Role::LowProp, [] { return block(MaterialKind::Rust, 1.8, 1.4, low_cover_m); }};
constexpr Prop van{"van", Role::HighProp, [] { return block(MaterialKind::Plaster, 5.4, 2.1, 2.6); }};
constexpr Prop container{"container", Role::HighProp, [] { return block(MaterialKind::Rust, 6, 2.4, 2.6); }};
constexpr Prop crates{"crates", Role::HighProp, [] { return block(MaterialKind::Wood, 1.6, 1.6, 2.6); }};
constexpr Prop fence{"fence", Role::HighProp, [] { return block(MaterialKind::Wood, 4.6, 0.15, 2.6); }};
constexpr Prop kiosk{"kiosk", Role::HighProp, [] { return block(MaterialKind::Metal, 3, 2.4, 2.6); }};
constexpr Prop statue{"obelisk", Role::HighProp, statue_model};
constexpr Prop shelter{"bus_shelter", Role::HighProp, shelter_model};
constexpr Prop hedge{"hedge", Role::Tree, [] { return block(MaterialKind::Hedge, 5, 1, 2.6); }};
constexpr Prop tree{"tree", Role::Tree, tree_model};

constexpr std::array at_kerb{car, car, car, van};
constexpr std::array in_road{barrier, barrier, container, van};
constexpr std::array on_pavement{tree, tree, planter, planter, kiosk, shelter, bench};
constexpr std::array on_corner{tree, planter, kiosk};
constexpr std::array in_park{tree, tree, tree, hedge, hedge, planter, planter, bench};
constexpr std::array on_plaza{planter, planter, planter, kiosk, statue, tree, bench};
constexpr std::array in_yard{container, container, crates, fence, barrier, skip};
constexpr std::array in_alley{skip, crates, fence, fence};
constexpr std::array at_base{barrier, barrier, crates};

// A prop stands somewhere between two points of its section.
struct Slot {
  Vec3 from;
  Vec3 to;
  int quarter_turns;
  std::span<const Prop> kinds;
};

// A section has eight slots: these four, and the same four rotated by half a turn about its middle.
using Slots = std::array<Slot, props_per_section / 2>;

// The street runs along x.
constexpr Slots street_slots{{{{-10, 0, 4.3}, {-3, 0, 4.3}, 0, at_kerb},
                              {{-9, 0, 9}, {-2, 0, 9}, 2, on_pavement},
                              {{3, 0, 8.5}, {10, 0, 8.5}, 2, on_pavement},
                              {{6, 0, 0}, {6, 0, 3}, 1, in_road}}};
constexpr Slots crossing_slots{{{{8, 0, 8}, {9, 0, 9}, 0, on_corner},
                                {{-8, 0, 8}, {-9, 0, 9}, 1, on_corner},
                                {{7, 0, -2}, {7, 0, 2}, 1, in_road},
                                {{-2, 0, 7}, {2, 0, 7}, 0, in_road}}};
// Across the alleys, and beside a building that leaves room on its lot.
constexpr Slots lot_slots{{{{12.5, 0, -9}, {12.5, 0, 9}, 0, in_alley},
                           {{-9, 0, 12.5}, {9, 0, 12.5}, 1, in_alley},
                           {{9, 0, -8}, {9, 0, 8}, 1, on_corner},
                           {{-8, 0, 9}, {8, 0, 9}, 0, in_alley}}};

Slots open_slots(std::span<const Prop> kinds) {
  return {{{{-8, 0, 8}, {-2, 0, 7}, 2, kinds},
           {{2, 0, 9}, {8, 0, 6}, 2, kinds},
           {{8, 0, -2}, {9, 0, 2}, 3, kinds},
           {{-1, 0, 3}, {4, 0, 1}, 3, kinds}}};
}

// Returns the section's slots and their rotation in quarter turns.
std::pair<Slots, int> slots_of(const Plan& plan, const Section& section) {
  const auto leads = [&](int east, int south) {
    return plan.is_street(section.column + east, section.row + south) ||
           plan.is_street(section.column - east, section.row - south);
  };
  const int turns = index_from_gene(plan.gene(SectionGene::Turn, section), 4);
  switch (section.use) {
    case Use::Street:
      return {leads(1, 0) && leads(0, 1) ? crossing_slots : street_slots, leads(1, 0) ? 0 : 1};
    case Use::Building:
      return {lot_slots, 0};
    case Use::Park:
      return {open_slots(in_park), turns};
    case Use::Plaza:
      return {open_slots(on_plaza), turns};
    case Use::Yard:
      return {open_slots(in_yard), turns};
    case Use::Base:
      break;
  }
  return {open_slots(at_base), turns};
}

void furnish(Plan& plan, Section& section, double density) {
  const auto [slots, turns] = slots_of(plan, section);
  for (int index = 0; index < props_per_section; ++index) {
    const double what = plan.genome.of(PropGene::What, section.column, section.row, index);
    if (what >= density) continue;
    const Slot& slot = slots.at(index / 2);
    const Prop& prop =
        slot.kinds[index_from_gene(std::fmod(what * kind_cycles, 1), static_cast<int>(slot.kinds.size()))];
    const Placement frame{section.centre, (turns + 2 * (index % 2)) % 4};
    const double where = plan.genome.of(PropGene::Where, section.column, section.row, index);
    const Placement placement{frame.of(lerp(slot.from, slot.to, where)),
                              (frame.quarter_turns + slot.quarter_turns) % 4};
    Model model = prop.build();
    const Plot plot = placement.of(model.claims.front());
    if (plan.is_free(section, plot) && plan.is_level(section, plot))
      plan.add(section, {.stem = prop.name, .role = prop.role, .model = std::move(model)}, placement);
  }
}

}  // namespace

void place_props(Plan& plan) {
  const double density =
      plan.settings.props.value_or(std::lerp(fewest_props, max_props, plan.genome.of(CityGene::Props)));
  for (Section& section : plan.sections) {
    if (!plan.is_mirror_image(section)) furnish(plan, section, density);
  }
}

}  // namespace levelproof::city
