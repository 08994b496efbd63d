// What Detour makes of links.json. It bakes one plain navmesh with the settings in that file, and takes the links as
// they are for its off-mesh connections. Doors and movers are left out. For each `x y z x y z` on standard input, it
// prints whether Detour finds a path between the two points without the links, and with them: `found`, `none`, or `off`
// if a point has no navmesh near it. The last line is the number of links that Detour could not attach.
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <fmt/core.h>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "bench/navmesh/plain_bake.h"
#include "level/positions.h"

namespace levelproof {
namespace {

constexpr int detour_nodes = 65535;
constexpr std::array<float, 3> snapping_m{1.2F, 0.8F, 1.2F};

class LinkedMesh {
 public:
  LinkedMesh(const PlainBake& baked, const Body& body, const Frame& frame, const Vec3& origin,
             const nlohmann::json& links, double radius)
      : frame_(frame), origin_(origin) {
    std::vector<float> ends;
    std::vector<unsigned char> directions;
    for (const nlohmann::json& link : links) {
      for (const nlohmann::json& end : {link["start"], link["end"]})
        std::ranges::copy(local({end[0], end[1], end[2]}), std::back_inserter(ends));
      directions.push_back(link["one_way"] ? 0 : DT_OFFMESH_CON_BIDIR);
    }
    const auto& [mesh, detail] = baked;
    const std::vector<unsigned short> flags(mesh.npolys + links.size(), 1);
    const std::vector radii(links.size(), static_cast<float>(radius));
    const std::vector<unsigned char> areas(links.size());
    dtNavMeshCreateParams params{};
    params.verts = mesh.verts;
    params.vertCount = mesh.nverts;
    params.polys = mesh.polys;
    params.polyFlags = params.offMeshConFlags = flags.data();
    params.polyAreas = mesh.areas;
    params.polyCount = mesh.npolys;
    params.nvp = mesh.nvp;
    params.detailMeshes = detail->meshes;
    params.detailVerts = detail->verts;
    params.detailVertsCount = detail->nverts;
    params.detailTris = detail->tris;
    params.detailTriCount = detail->ntris;
    params.offMeshConVerts = ends.data();
    params.offMeshConRad = radii.data();
    params.offMeshConAreas = areas.data();
    params.offMeshConDir = directions.data();
    params.offMeshConCount = static_cast<int>(links.size());
    params.walkableClimb = static_cast<float>(body.step);
    params.cs = mesh.cs;
    params.ch = mesh.ch;
    rcVcopy(params.bmin, mesh.bmin);
    rcVcopy(params.bmax, mesh.bmax);
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size) || dtStatusFailed(mesh_.init(data, size, DT_TILE_FREE_DATA)) ||
        dtStatusFailed(query_.init(&mesh_, detour_nodes)))
      throw InputError("Recast makes no navmesh of this level");
  }

  [[nodiscard]] std::string_view answer(const Vec3& from, const Vec3& to) {
    std::array<dtPolyRef, 2> ends{};
    std::array points{local(from), local(to)};
    for (const int i : {0, 1}) query_.findNearestPoly(points[i].data(), snapping_m.data(), &filter_, &ends[i], nullptr);
    if (ends[0] == 0 || ends[1] == 0) return "off";
    std::vector<dtPolyRef> path(detour_nodes);
    int count = 0;
    query_.findPath(ends[0], ends[1], points[0].data(), points[1].data(), &filter_, path.data(), &count, detour_nodes);
    return count > 0 && path[count - 1] == ends[1] ? "found" : "none";
  }

  // A connection that is attached has a link to the polygon at each of its ends.
  [[nodiscard]] int attached_links() const {
    const dtMeshTile& tile = *mesh_.getTile(0);
    int count = 0;
    for (const dtOffMeshConnection& connection : std::span(tile.offMeshCons, tile.header->offMeshConCount)) {
      const unsigned first = tile.polys[connection.poly].firstLink;
      count += first != DT_NULL_LINK && tile.links[first].next != DT_NULL_LINK ? 1 : 0;
    }
    return count;
  }

 private:
  [[nodiscard]] std::array<float, 3> local(const Vec3& in_file) const {
    return to_floats(given_position(frame_, in_file) - origin_);
  }

  Frame frame_;
  Vec3 origin_;
  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
};

void answer_queries(Level level, const nlohmann::json& file) {
  std::erase_if(level.meshes, [](const Mesh& mesh) { return mesh.door >= 0 || mesh.mover >= 0; });
  const PlainSoup soup = soup_of(level);
  const nlohmann::json& settings = file.at("navmesh");
  const auto metres = [&](double length) { return length * level.frame.scale; };
  const Body body{.height = metres(settings.at("agent_height")),
                  .radius = metres(settings.at("agent_radius")),
                  .step = metres(settings.at("agent_max_climb")),
                  .max_slope = settings.at("agent_max_slope")};
  rcConfig config = config_for(body, static_cast<float>(metres(settings.at("cell_size"))));
  const Box bounds{{}, soup.size + up(body.height)};
  rcCalcGridSize(to_floats(bounds.min).data(), to_floats(bounds.max).data(), config.cs, &config.width, &config.height);
  std::vector<int> corners;
  for (const std::array<int, 3>& triangle : soup.triangles)
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  PlainBake baked;
  bake_within(bounds, soup, corners, config, baked);

  LinkedMesh plain(baked, body, level.frame, soup.origin, nlohmann::json::array(), 0);
  LinkedMesh linked(baked, body, level.frame, soup.origin, file.at("links"), metres(file.at("radius")));
  for (Vec3 from, to; std::cin >> from.x >> from.y >> from.z >> to.x >> to.y >> to.z;)
    fmt::print("{} {}\n", plain.answer(from, to), linked.answer(from, to));
  fmt::print("{}\n", std::ssize(file.at("links")) - linked.attached_links());
}

}  // namespace
}  // namespace levelproof

int main(int argc, char** argv) try {
  using namespace levelproof;
  if (argc < 3) throw InputError("usage: levelproof_linked_query LEVEL LINKS.json [PROFILE [KEY=VALUE...]] < PAIRS");
  const Profile profile = argc > 3 ? load_profile(argv[3], {argv + 4, argv + argc}) : Profile();
  answer_queries(load_level(argv[1], {.rules = profile.import_rules}), nlohmann::json::parse(std::ifstream(argv[2])));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
