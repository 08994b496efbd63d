#include <cstdio>
#include <cstdlib>

#include "agents/reach/solver.h"
#include "bench/workload.h"
#include "scenarios/check.h"
#include "tests/support/scene_builder.h"

namespace levelproof::bench {
namespace {

constexpr int start_count = 64;
constexpr int ticks_per_start = 240;
constexpr int ticks_per_turn = 40;
constexpr int ticks_per_jump = 200;
constexpr int line_count = 20000;
constexpr double eye_height_m = 1.6;

std::vector<Node> largest_region(const Level& level) {
  const World world(level);
  const ReachSolver solver(world, {}, {}, world.bounds(), 1);
  const MoveGraph& graph = solver.graph();
  std::vector<Node> largest;
  double most = 0;
  for (int place = 0; place < std::ssize(graph.nodes()); ++place) {
    if (graph.component_of(place) != place || !graph.nodes()[place].faces_up || graph.area_of(place) <= most) continue;
    most = graph.area_of(place);
    largest.clear();
    graph.for_each_node_of(place, [&](int node) { largest.push_back(graph.nodes()[node]); });
  }
  if (largest.empty()) throw InputError(level.name + ": the player cannot stand anywhere");
  return largest;
}

Workload make_workload() {
  Random random(1);
  const char* file = std::getenv("LEVELPROOF_BENCH_LEVEL");
  Workload work{
      file != nullptr && *file != 0 ? load_level(file) : test::cluttered_room(random, 60, 500).build(), {}, {}, {}};
  const std::vector<Node> region = largest_region(work.level);
  const auto any_node = [&] { return region[random.below(static_cast<int>(region.size()))]; };
  for (int i = 0; i < start_count; ++i) work.starts.push_back(any_node().state());
  Vec3 velocity;
  for (int tick = 0; tick < ticks_per_start; ++tick) {
    const double angle = random.uniform(0, 2 * std::numbers::pi);
    if (tick % ticks_per_turn == 0) velocity = Vec3{std::cos(angle), 0, std::sin(angle)} * Body{}.speed;
    work.inputs.push_back({velocity, tick % ticks_per_jump == ticks_per_jump / 2});
  }
  for (int i = 0; i < line_count; ++i) {
    const Vec3 from = any_node().feet + up(eye_height_m);
    work.lines.emplace_back(from, any_node().feet + up(eye_height_m));
  }
  return work;
}

void check_reach(benchmark::State& state, const Workload& work) {
  for ([[maybe_unused]] auto round : state)
    benchmark::DoNotOptimize(check(work.level, {}, {.only = {"reach"}, .threads = 1}));
}

}  // namespace
}  // namespace levelproof::bench

int main(int argc, char** argv) try {
  using namespace levelproof::bench;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const Workload work = make_workload();
  for (const auto& [name, run] : {std::pair{"controller/ours", &controller_ours},
                                  {"controller/bullet", &controller_bullet},
                                  {"rays/ours", &rays_ours},
                                  {"rays/bullet", &rays_bullet},
                                  {"rays/embree", &rays_embree},
                                  {"fans/ours", &fans_ours},
                                  {"fans/embree", &fans_embree},
                                  {"all_pairs/ours", &all_pairs_ours},
                                  {"all_pairs/embree", &all_pairs_embree},
                                  {"check/reach", &check_reach}}) {
    benchmark::RegisterBenchmark(name, run, std::cref(work))->Unit(benchmark::kMillisecond);
  }
  benchmark::RegisterBenchmark("cast/dungeon", full_cast)->DenseRange(1, 3)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("views", worst_view)
      ->ArgNames({"seed", "culling", "sweep"})
      ->ArgsProduct({benchmark::CreateDenseRange(1, 10, 1), {0, 1}, {0, 1}})
      ->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
