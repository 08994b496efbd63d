#include "generators/city/plan.h"

#include "level/mesh/polygon.h"

namespace levelproof::city {
namespace {

template <typename Test>
bool holds_for_neighbourhood(const Plan& plan, const Section& section, const Test& test) {
  for (int row = section.row - 1; row <= section.row + 1; ++row) {
    for (int column = section.column - 1; column <= section.column + 1; ++column) {
      if (plan.has(column, row) && !test(plan.at(column, row))) return false;
    }
  }
  return true;
}

Piece mirror_image_of(Piece piece) {
  piece.origin.x = -piece.origin.x;
  auto& parts = piece.model.parts;
  for (auto& part : parts) {
    for (Vec3& vertex : part.second.vertices) vertex.x = -vertex.x;
    flip_winding(part.second);
  }
  if (auto colours = parts.extract(MaterialKind::Red)) parts[MaterialKind::Blue] = std::move(colours.mapped());
  constexpr std::string_view red = "_red";
  if (piece.stem.ends_with(red)) piece.stem.replace(piece.stem.size() - red.size(), red.size(), "_blue");
  return piece;
}

}  // namespace

bool Plan::has(int column, int row) const {
  return column >= 0 && column < sections_per_side() && row >= 0 && row < sections_per_side();
}

double Plan::gene(SectionGene gene, const Section& section) const {
  return genome.of(gene, section.column, section.row);
}

bool Plan::is_free(const Section& section, const Plot& plot) const {
  const Plot wanted = plot.grown(clearance_m);
  if (std::max({-wanted.west, -wanted.north, wanted.east, wanted.south}) > settings.size / 2.0) return false;
  if (settings.is_mirrored && plot.east > -clearance_m / 2) return false;
  return holds_for_neighbourhood(*this, section, [&](const Section& other) {
    return std::ranges::none_of(other.claims, [&](const Plot& claim) { return claim.overlaps(wanted); });
  });
}

bool Plan::is_level(const Section& section, const Plot& plot) const {
  constexpr double with_slopes_m = 2 * section_m - terrace_m;
  return holds_for_neighbourhood(*this, section, [&](const Section& other) {
    return other.centre.y == section.centre.y ||
           !plot.overlaps(Plot::around(other.centre.x, other.centre.z, with_slopes_m, with_slopes_m));
  });
}

void Plan::add(Section& section, Piece piece, const Placement& placement) {
  piece.origin = placement.origin;
  piece.model = piece.model.placed(placement);
  section.claims.insert(section.claims.end(), piece.model.claims.begin(), piece.model.claims.end());
  pieces.push_back(std::move(piece));
}

void mirror_pieces(Plan& plan) {
  if (!plan.settings.is_mirrored) return;
  const std::size_t count = plan.pieces.size();
  plan.pieces.reserve(2 * count);
  for (std::size_t i = 0; i < count; ++i) {
    // What stands on the axis is its own image.
    if (plan.pieces[i].origin.x != 0) plan.pieces.push_back(mirror_image_of(plan.pieces[i]));
  }
}

Plan plan_of(const Settings& settings, const Genome& genome) {
  Plan plan{settings, genome};
  for (const auto stage : {lay_out, raise_relief, place_teams, raise_buildings, close_alleys, place_items, place_props,
                           mirror_pieces, lay_ground, close_border})
    stage(plan);
  return plan;
}

}  // namespace levelproof::city
