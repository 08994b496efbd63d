// The property that defines each kind of level.
#include <gmock/gmock.h>

#include "core/disjoint_sets.h"
#include "core/polygon_2d.h"
#include "generators/recipes/noise.h"
#include "generators/recipes/recipe.h"
#include "generators/recipes/regions.h"
#include "generators/recipes/tree.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using namespace stages;
using RuleTexts = std::map<std::string, std::string>;

Draft draft_called(const std::string& kind, std::uint64_t seed, const RuleTexts& rules = {}, const Body& body = {},
                   std::optional<ChunkKey> chunk = {}) {
  return draft_of(read_recipe(built_in_recipes().at(kind), {}),
                  {kind, std::to_string(seed), Rules(rules), "", body, chunk});
}

std::vector<const SceneNode*> nodes_called(const Draft& draft, std::string_view stem) {
  std::vector<const SceneNode*> nodes;
  for (const SceneNode& node : draft.scene.nodes) {
    if (node.name.starts_with(stem)) nodes.push_back(&node);
  }
  return nodes;
}

int cells_of_zone(const Draft& draft, int zone) { return static_cast<int>(std::ranges::count(draft.zone_of, zone)); }

bool are_all_zones_joined(const Draft& draft) {
  DisjointSets sets(static_cast<int>(draft.zones.size()));
  int joins = 0;
  for (const Doorway& doorway : draft.doorways) {
    EXPECT_THAT(draft.neighbours_of(doorway.from), testing::Contains(doorway.to));
    joins += sets.join(draft.zone_of[doorway.from], draft.zone_of[doorway.to]) ? 1 : 0;
  }
  return joins + 1 == std::ssize(draft.zones);
}

TEST(Noise, IsZeroOnItsLatticeAndSmoothAndBoundedFarFromTheOrigin) {
  Random random(1);
  double highest = 0;
  for (int i = 0; i < 5000; ++i) {
    const double x = random.uniform(-1e9, 1e9);
    const double z = random.uniform(-1e9, 1e9);
    EXPECT_EQ(perlin_noise(7, std::floor(x), std::floor(z)), 0);
    EXPECT_NEAR(perlin_noise(7, x + 1e-3, z), perlin_noise(7, x, z), 3e-3);
    highest = std::max(highest, std::abs(perlin_noise(7, x, z)));
  }
  EXPECT_THAT(highest, testing::AllOf(testing::Gt(0.8), testing::Le(1)));
}

TEST(Terrain, HasMaterialsByHeightAndSlopeAndTreesByMaterial) {
  const Draft draft = draft_called("terrain", 1, {{"size", "400"}, {"population", "off"}, {"markers", "off"}});
  const HeightField& relief = *draft.relief;
  std::map<MaterialKind, double> hectares;
  for (const Facet& facet : relief.facets) {
    const double y = relief.middle_of(facet).y;
    const MaterialKind by_height = y < -6  ? MaterialKind::Sand
                                   : y < 1 ? MaterialKind::Grass
                                   : y < 7 ? MaterialKind::Forest
                                           : MaterialKind::Snow;
    ASSERT_EQ(facet.finish, relief.slope_of(facet) > 28 ? MaterialKind::Rock : by_height);
    ASSERT_LE(relief.slope_of(facet), 0.9 * 45 + 1e-6);
    hectares[facet.finish] += 2.0 / 10'000;
  }
  std::map<MaterialKind, double> trees;
  for (const SceneNode* tree : nodes_called(draft, "tree_")) ++trees[relief.facet_at(*tree->origin).finish];
  for (const auto& [finish, density] :
       {std::pair{MaterialKind::Forest, 120}, {MaterialKind::Grass, 20}, {MaterialKind::Rock, 0}}) {
    const double expected = density * hectares.at(finish);
    EXPECT_NEAR(trees[finish], expected, 4 * std::sqrt(expected));
  }
}

TEST(Terrain, EachRewritingForksEveryBudInTwoOrThree) {
  std::ptrdiff_t buds = 1;
  std::ptrdiff_t shoots = 0;
  for (int rewritings = 1; rewritings <= 5; ++rewritings) {
    Random random(3);
    const std::string word = rewritten_tree(rewritings, random);
    EXPECT_EQ(std::ranges::count(word, 'F'), shoots += buds);
    EXPECT_THAT(std::ranges::count(word, 'A'), testing::AllOf(testing::Ge(2 * buds), testing::Le(3 * buds)));
    buds = std::ranges::count(word, 'A');
  }
}

TEST(Cave, APassIsTheFourFiveRule) {
  RuleTexts rules{{"fill_pockets", "off"}, {"tunnels", "off"}, {"automaton.passes", "1"}};
  const Draft after = draft_called("cave", 1, rules);
  rules["automaton"] = "off";
  const Draft before = draft_called("cave", 1, rules);
  for (int cell = 0; cell < before.cells(); ++cell) {
    if (before.is_on_border(cell)) continue;
    int walls = 0;
    for (const int step : {-65, -64, -63, -1, 1, 63, 64, 65}) walls += before.is_open(cell + step) ? 0 : 1;
    ASSERT_EQ(after.is_open(cell), walls < (before.is_open(cell) ? 5 : 4));
  }
}

TEST(Cave, PocketsAreFilledAndTunnelsJoinTheRest) {
  for_each_seed(5, [](Random& random) {
    const std::uint64_t seed = random.next();
    const std::vector<std::vector<int>> apart = open_regions_of(draft_called("cave", seed, {{"tunnels", "off"}}));
    EXPECT_GE(apart.back().size(), 12);
    const auto cells_with = [&](const char* narrowest, const char* widest) {
      const auto regions =
          open_regions_of(draft_called("cave", seed, {{"tunnels.narrowest", narrowest}, {"tunnels.widest", widest}}));
      EXPECT_EQ(regions.size(), 1);
      return regions.front().size();
    };
    if (apart.size() < 2) return;
    EXPECT_THAT(cells_with("0", "9"),
                testing::AllOf(testing::Gt(cells_with("0", "0")), testing::Lt(cells_with("9", "9"))));
  });
}

TEST(Islands, LandRisesAndTheBedDeepensWithTheDistanceFromTheCoast) {
  for (const char* kind : {"islands", "voronoi"}) {
    const Draft draft = draft_called(kind, 1, {{"coast_heights.variation", "0"}, {"coast_heights.rise", "0.3"}});
    std::vector<Vec3> coast = draft.relief->vertices;
    std::erase_if(coast, [](const Vec3& vertex) { return vertex.y != 0.15; });
    for (const Facet& facet : draft.relief->facets) {
      const Vec3& vertex = draft.relief->vertices[facet.corners[0]];
      double far = infinity;
      for (const Vec3& point : coast) far = std::min(far, horizontal_distance(point, vertex));
      const double expected = draft.is_open(facet.cell) ? 0.3 * far : -8 * (1 - std::exp(-far / 16));
      ASSERT_NEAR(vertex.y - 0.15, expected, 0.15 * std::abs(expected) + 1e-9) << kind;
    }
    EXPECT_EQ(nodes_called(draft, "bridge_").size() + 1, open_regions_of(draft).size());
  }
}

TEST(Voronoi, ACellHoldsWhatIsNearestToItsSiteAndRelaxingEvensTheAreas) {
  const auto spread_of_areas = [](const Draft& draft) {
    double sum = 0;
    for (const MapCell& cell : draft.polygons->cells) {
      std::vector<Vec3> outline(cell.corners.size());
      std::ranges::transform(cell.corners, outline.begin(),
                             [&](int corner) { return draft.polygons->corners[corner]; });
      sum += square(signed_area_xz(outline) / 36 - 1);
    }
    return std::sqrt(sum / draft.cells());
  };
  const Draft draft = draft_called("voronoi", 1);
  // The areas of the cells of random sites have a variance of 0.28.
  EXPECT_NEAR(spread_of_areas(draft_called("voronoi", 1, {{"voronoi.relaxations", "0"}})), std::sqrt(0.28), 0.06);
  EXPECT_LT(spread_of_areas(draft), 0.8 * std::sqrt(0.28));
  EXPECT_LT(spread_of_areas(draft_called("voronoi", 1, {{"voronoi.relaxations", "10"}})), spread_of_areas(draft));
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    const Vec3 point{random.uniform(1, 159), 0, random.uniform(1, 159)};
    const auto apart = [&](const MapCell& cell) { return distance(cell.site, point); };
    // Corners within 0.24 m are welded.
    EXPECT_NEAR(apart(draft.polygons->cells[draft.relief->facet_at(point).cell]),
                apart(std::ranges::min(draft.polygons->cells, {}, apart)), 0.5);
  }
}

TEST(Voronoi, LakesLieInlandAndCutNothingOff) {
  const Draft dry = draft_called("voronoi", 1, {{"lakes", "off"}});
  const Draft wet = draft_called("voronoi", 1);
  int flooded = 0;
  for (int cell = 0; cell < dry.cells(); ++cell) {
    if (dry.is_open(cell) == wet.is_open(cell)) continue;
    ++flooded;
    for (const int next : dry.neighbours_of(cell)) EXPECT_TRUE(dry.is_open(next));
  }
  EXPECT_GE(flooded, 3);
  EXPECT_EQ(open_regions_of(wet).size(), open_regions_of(dry).size());
}

void expect_partition(const Draft& draft, double least, double most) {
  for (int zone = 0; zone < std::ssize(draft.zones); ++zone) {
    const CellRect& bounds = draft.zones[zone].bounds;
    EXPECT_EQ(cells_of_zone(draft, zone), bounds.columns * bounds.rows);
    if (draft.zones[zone].is_passage) continue;
    EXPECT_GE(std::min(bounds.columns, bounds.rows) * draft.cell_size, least);
    EXPECT_LE(std::max(bounds.columns, bounds.rows) * draft.cell_size, most);
  }
  EXPECT_EQ(cells_of_zone(draft, -1), 0);
}

TEST(Partition, BlocksFillTheTownWithLotsAndJoinedStreets) {
  for_each_seed(5, [](Random& random) {
    const Draft draft = draft_called("blocks", random.next(), {{"buildings.parks", "0"}});
    expect_partition(draft, 12, 26);
    EXPECT_EQ(open_regions_of(draft).size(), 1);
    EXPECT_EQ(std::ssize(nodes_called(draft, "building_")), std::ranges::count(draft.zones, false, &Zone::is_passage));
  });
}

TEST(Partition, AnInteriorHasRoomsAndCorridorsThatAreAllJoined) {
  for_each_seed(5, [](Random& random) {
    const Draft draft = draft_called("interior", random.next());
    expect_partition(draft, 4.5, 10.5);
    EXPECT_TRUE(are_all_zones_joined(draft));
    EXPECT_EQ(std::ranges::count(draft.rooms.rooms, RoomKind::Tunnel, &Room::kind), 3);
    EXPECT_EQ(draft.rooms.portals.size(), draft.doorways.size());
  });
}

TEST(Partition, RoomsHaveTheirOutlinesAtAnySizeOfCell) {
  for (const char* cell : {"0.7", "0.9", "1.1", "1.3"}) {
    const Draft draft = draft_called("interior", 1, {{"cell", cell}});
    double area = 0;
    for (const Room& room : draft.rooms.rooms) area += signed_area_xz(room.outline);
    EXPECT_NEAR(area, draft.extent().x * draft.extent().z, 0.1) << cell;
  }
}

TEST(Floorplan, RoomsGrowAsRectanglesAndThenAsWingsToAboutTheirSizes) {
  int winged = 0;
  double error = 0;
  int rooms = 0;
  for_each_seed(20, [&](Random& random) {
    const std::uint64_t seed = random.next();
    for (const Room& room : draft_called("floorplan", seed, {{"grow_rooms.wings", "off"}}).rooms.rooms)
      EXPECT_EQ(room.outline.size(), 4);
    const Draft draft = draft_called("floorplan", seed);
    EXPECT_EQ(cells_of_zone(draft, -1), 0);
    EXPECT_TRUE(are_all_zones_joined(draft));
    for (const Room& room : draft.rooms.rooms) winged += room.outline.size() > 4 ? 1 : 0;
    for (int zone = 0; zone < std::ssize(draft.zones); ++zone, ++rooms)
      error += std::abs(1.0 * cells_of_zone(draft, zone) / draft.zones[zone].wanted_cells - 1);
  });
  EXPECT_GT(winged, rooms / 10);
  EXPECT_LT(error / rooms, 0.2);
}

TEST(Modular, SocketsMatchAndEachCallsForItsPiece) {
  for_each_seed(5, [](Random& random) {
    const Draft draft = draft_called("modular", random.next());
    std::map<Socket, std::size_t> counts;
    for (int cell = 0; cell < draft.cells(); ++cell) {
      for (int side = 0; side < 4 && draft.is_open(cell); ++side) {
        const int next = draft.beside(cell, side);
        EXPECT_EQ(draft.sockets[cell][side], draft.is_open(next) ? draft.sockets[next][(side + 2) % 4] : Socket::Shut);
        ++counts[draft.sockets[cell][side]];
      }
    }
    EXPECT_EQ(nodes_called(draft, "wall_").size(), counts[Socket::Shut]);
    EXPECT_EQ(nodes_called(draft, "doorway_").size(), counts[Socket::Door]);
    std::set<std::pair<std::size_t, int>> variants;
    for (const SceneNode* wall : nodes_called(draft, "wall_"))
      variants.emplace(wall->parts.size(), wall->parts[0].material);
    EXPECT_EQ(variants.size(), 3);
    EXPECT_FALSE(nodes_called(draft, "corner_").empty() || nodes_called(draft, "junction_").empty());
  });
}

TEST(Platforms, EachDependsOnTheLastAndIsHeldToTheJump) {
  const Body weak{.speed = 3, .jump_height = 0.5};
  std::map<std::string, std::map<std::string, double>> follows;
  for (int seed = 0; seed < 10; ++seed) {
    const std::vector<Platform> chain = draft_called("platforms", seed, {{"platforms.count", "500"}}, weak).platforms;
    for (std::size_t i = 1; i < chain.size(); ++i) {
      ++follows[chain[i - 1].kind][chain[i].kind];
      ++follows[chain[i - 1].kind]["any"];
      ASSERT_LT(chain[i].rise, 0.5);
      ASSERT_LT(chain[i].gap, 3 * (std::sqrt(1 / 9.8) + std::sqrt(2 * (0.5 - chain[i].rise) / 9.8)));
    }
  }
  EXPECT_NEAR(follows["leap"]["rest"] / follows["leap"]["any"], 0.6, 0.08);
  EXPECT_NEAR(follows["climb"]["climb"] / follows["climb"]["any"], 0.5, 0.05);
  EXPECT_EQ(follows["rest"]["rest"], 0);
}

TEST(Endless, AFewPlanesAreRecycledWithElementsOnTheirVertices) {
  std::set<std::vector<long>> planes;
  std::set<std::size_t> element_counts;
  for (int x = -20; x < 20; ++x) {
    const Draft draft = draft_called("endless", 1, {}, {}, ChunkKey{x * 1000, x});
    const std::vector<Vec3>& vertices = draft.relief->vertices;
    std::vector<long> heights(vertices.size());
    std::ranges::transform(vertices, heights.begin(),
                           [](const Vec3& vertex) { return std::lround(vertex.y * 100 + 0.123); });
    planes.insert(heights);
    EXPECT_NEAR(vertices.front().y, 3, 1e-9);
    element_counts.insert(draft.scene.nodes.size());
    for (const SceneNode* tree : nodes_called(draft, "tree_"))
      EXPECT_TRUE(
          std::ranges::any_of(vertices, [&](const Vec3& vertex) { return distance(vertex, *tree->origin) < 1e-3; }));
  }
  EXPECT_EQ(planes.size(), 4);
  EXPECT_GT(element_counts.size(), 4);
}

TEST(Endless, EachRangeIsAnotherOrderOfTheMountainsUnderTheDome) {
  const Draft draft = draft_called("endless", 1);
  std::map<int, std::string> ranges;
  int mirrored = 0;
  const Box dome = bounds_of(nodes_called(draft, "nocol_sky").at(0)->parts[0].shape);
  for (const SceneNode* mountain : nodes_called(draft, "mountain_")) {
    ranges[mountain->parent] += mountain->name[mountain->name.find('_', 9) + 1];
    mirrored += mountain->name.ends_with("mirrored") ? 1 : 0;
    EXPECT_TRUE(dome.contains(bounds_of(mountain->parts[0].shape)));
  }
  std::set<std::string> orders;
  for (const auto& [parent, order] : ranges) {
    EXPECT_TRUE(std::ranges::is_permutation(order, std::string("abcde")));
    orders.insert(order);
  }
  EXPECT_EQ(orders.size(), 3);
  EXPECT_THAT(mirrored, testing::AllOf(testing::Gt(0), testing::Lt(15)));
}

}  // namespace
}  // namespace levelproof::test
