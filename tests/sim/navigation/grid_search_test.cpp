// The voxel A*, against lengths that Moving AI published.
#include "sim/navigation/grid_search.h"

#include <filesystem>
#include <fstream>
#include <numbers>
#include <set>

#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

constexpr std::int64_t no_limit = 100'000'000;

struct Query {
  Voxel start{};
  Voxel goal{};
  double length = 0;
};

std::filesystem::path corpus() { return std::filesystem::path(LEVELPROOF_SHARED) / "corpus"; }

void expect_published_lengths(const std::vector<Query>& queries, const std::function<bool(const Voxel&)>& is_free) {
  ASSERT_FALSE(queries.empty());
  for_each_seed(5, [&](Random& random) {
    const Query& query = random.pick(queries);
    EXPECT_NEAR(find_grid_path(query.start, query.goal, is_free, no_limit).length, query.length, 1e-5 * query.length);
  });
}

TEST(GridSearch, CutsNoCornerAndGivesUpAtItsLimit) {
  const auto all_but_one = [](const Voxel& voxel) { return voxel != Voxel{1, 0, 0}; };
  EXPECT_DOUBLE_EQ(find_grid_path({0, 0, 0}, {-2, -2, -2}, all_but_one, no_limit).length, 2 * std::numbers::sqrt3);
  EXPECT_DOUBLE_EQ(find_grid_path({0, 0, 0}, {1, 1, 1}, all_but_one, no_limit).length, 1 + std::numbers::sqrt2);
  EXPECT_TRUE(find_grid_path(
                  {0, 0, 0}, {2, 0, 0}, [](const Voxel& voxel) { return voxel[0] != 1; }, 100)
                  .voxels.empty());
}

TEST(GridSearch, GivesThePublishedLengthsOnFlatMaps) {
  if (!std::filesystem::exists(corpus())) GTEST_SKIP() << corpus() << " is absent";
  for (const auto& entry : std::filesystem::directory_iterator(corpus() / "movingai")) {
    if (entry.path().extension() != ".map") continue;
    SCOPED_TRACE(entry.path());
    std::ifstream map(entry.path());
    std::string word;
    while (map >> word && word != "map") {
    }
    const std::vector<std::string> rows(std::istream_iterator<std::string>(map), {});
    std::ifstream scenario(entry.path().string() + ".scen");
    std::getline(scenario, word);
    std::vector<Query> queries;
    for (Query q;
         scenario >> word >> word >> word >> word >> q.start[0] >> q.start[2] >> q.goal[0] >> q.goal[2] >> q.length;)
      queries.push_back(q);
    expect_published_lengths(queries, [&](const Voxel& v) {
      return v[1] == 0 && v[2] >= 0 && v[2] < std::ssize(rows) && v[0] >= 0 && v[0] < std::ssize(rows[v[2]]) &&
             rows[v[2]][v[0]] == '.';
    });
  }
}

TEST(GridSearch, GivesThePublishedLengthsInAVoxelMap) {
  if (!std::filesystem::exists(corpus())) GTEST_SKIP() << corpus() << " is absent";
  std::ifstream map(corpus() / "movingai-3d/Simple.3dmap");
  std::string word;
  Voxel size{};
  map >> word >> size[0] >> size[1] >> size[2];
  std::set<Voxel> blocked;
  for (Voxel v{}; map >> v[0] >> v[1] >> v[2];) blocked.insert(v);
  std::ifstream scenario(corpus() / "movingai-3d/Simple.3dmap.3dscen");
  scenario >> word >> word >> word;
  std::vector<Query> queries;
  for (Query q;
       scenario >> q.start[0] >> q.start[1] >> q.start[2] >> q.goal[0] >> q.goal[1] >> q.goal[2] >> q.length >> word;)
    queries.push_back(q);
  expect_published_lengths(queries, [&](const Voxel& v) {
    return std::ranges::equal(v, size, [](int at, int end) { return at >= 0 && at < end; }) && !blocked.contains(v);
  });
}

}  // namespace
}  // namespace levelproof::test
