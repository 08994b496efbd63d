// Replaces the grid with the Voronoi cells of random sites, evened out by Lloyd's relaxation.
#include "core/point_clusters.h"
#include "core/polygon_2d.h"
#include "generators/recipes/stage.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"

namespace levelproof::stages {
namespace {

constexpr int max_sites = 20'000;
// Corners nearer than this share of the spacing become one, so that no facet is a sliver.
constexpr double weld_share = 0.04;

using SiteOutline = std::vector<Vec3>;

// The sites are sorted by x, so the search goes outwards until no site can cut any more.
SiteOutline outline_of(const std::vector<Vec3>& sites, int own, const Vec3& extent) {
  SiteOutline outline = footprint_corners({{}, extent});
  const Vec3& site = sites[own];
  double radius = length(extent);
  for (int apart = 1, tried = 1; tried > 0; ++apart) {
    tried = 0;
    for (const int other : {own - apart, own + apart}) {
      if (other < 0 || other >= std::ssize(sites) || std::abs(sites[other].x - site.x) > 2 * radius) continue;
      ++tried;
      if (distance(sites[other], site) > 2 * radius) continue;
      outline = part_behind(outline, Plane::through(lerp(site, sites[other], 0.5), normalized(sites[other] - site)));
      radius = 0;
      for (const Vec3& corner : outline) radius = std::max(radius, distance(corner, site));
    }
  }
  return outline;
}

std::vector<SiteOutline> outlines_of(std::vector<Vec3>& sites, const Vec3& extent) {
  std::ranges::stable_sort(sites, {}, &Vec3::x);
  std::vector<SiteOutline> outlines(sites.size());
  for (int site = 0; site < std::ssize(sites); ++site) outlines[site] = outline_of(sites, site, extent);
  return outlines;
}

Vec3 middle_of(const SiteOutline& outline) {
  Shape face;
  add_face(face, outline);
  return centroid_of(face);
}

void find_neighbours(PolygonMap& map) {
  std::map<std::pair<int, int>, int> owners;  // by side
  const auto side_of = [&](int cell, std::size_t i) {
    const std::vector<int>& corners = map.cells[cell].corners;
    return std::pair{corners[i], corners[(i + 1) % corners.size()]};
  };
  for (int cell = 0; cell < std::ssize(map.cells); ++cell) {
    for (std::size_t i = 0; i < map.cells[cell].corners.size(); ++i) owners[side_of(cell, i)] = cell;
  }
  for (const auto& [side, cell] : owners) {
    const auto other = owners.find({side.second, side.first});
    if (other == owners.end()) map.cells[cell].is_on_border = true;
    if (other != owners.end()) map.cells[cell].neighbours.push_back(other->second);
  }
}

PolygonMap map_of(const std::vector<Vec3>& sites, const std::vector<SiteOutline>& outlines, double weld) {
  std::vector<Vec3> points;
  for (const SiteOutline& outline : outlines) points.insert(points.end(), outline.begin(), outline.end());
  PolygonMap map;
  std::vector<int> corner_of(points.size());
  for (const std::vector<int>& group : cluster_points(points, weld)) {
    for (const int point : group) corner_of[point] = static_cast<int>(map.corners.size());
    map.corners.push_back(snapped(points[group.front()]));
  }
  auto next = corner_of.begin();
  for (std::size_t site = 0; site < sites.size(); ++site) {
    std::vector<int> corners(next, next + std::ssize(outlines[site]));
    next += std::ssize(corners);
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    if (corners.front() == corners.back()) corners.pop_back();
    if (corners.size() >= 3) map.cells.push_back({sites[site], std::move(corners)});
  }
  find_neighbours(map);
  return map;
}

void make_cells(Draft& draft, const StageSettings& settings, Random& random) {
  const Vec3 extent = draft.extent();
  const double count = std::round(extent.x * extent.z / square(settings.number("spacing")));
  if (count < 4 || count > max_sites) throw InputError("`spacing` and `size` must give from 4 to 20,000 cells");
  std::vector<Vec3> sites(static_cast<std::size_t>(count));
  for (Vec3& site : sites) site = {random.uniform(0, extent.x), 0, random.uniform(0, extent.z)};
  for (int pass = 0; pass < settings.count("relaxations"); ++pass)
    std::ranges::transform(outlines_of(sites, extent), sites.begin(), middle_of);
  const std::vector<SiteOutline> outlines = outlines_of(sites, extent);
  draft.polygons = map_of(sites, outlines, weld_share * settings.number("spacing"));
  draft.reset_cells();
}

}  // namespace

StageKind voronoi_stage() {
  return {"voronoi",
          "replaces the squares with Voronoi cells",
          {number_parameter("spacing", 6, 2, 200, "metres across a cell, on average"),
           count_parameter("relaxations", 2, 0, 50, "passes of Lloyd's relaxation")},
          make_cells};
}

}  // namespace levelproof::stages
