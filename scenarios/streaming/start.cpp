// Gives the report's pictures the ground around the start and the journey's path over it, if no other check has.
#include <set>

#include "scenarios/shared/workspace.h"
#include "scenarios/streaming/observer.h"

namespace levelproof {
namespace {

constexpr double squares_across_a_chunk = 32;

class StartObserver : public StreamingObserver {
 public:
  explicit StartObserver(const StreamingContext& context)
      : workspace_(context.workspace), size_(context.stream.supply().size / squares_across_a_chunk) {
    for (const Mesh& mesh : workspace_.level().meshes) {
      if (mesh.surface.stops_bodies) area_.add(bounds_of(mesh.shape));
    }
  }

  void see_tick(const JourneyMoment& moment) override {
    const Vec3 at = (moment.player.feet - area_.min) / size_;
    if (area_.grown(up(infinity)).contains(moment.player.feet))
      trodden_.emplace(static_cast<int>(at.x), static_cast<int>(at.z));
  }

  void conclude(CheckResult& output) override {
    if (area_.empty()) return;
    std::vector<GroundPatch> ground;
    for (int row = 0; (row + 0.5) * size_ < area_.size().z; ++row) {
      for (int column = 0; (column + 0.5) * size_ < area_.size().x; ++column) {
        const Vec3 position = horizontal(area_.min) + Vec3{column + 0.5, 0, row + 0.5} * size_;
        const std::optional<double> floor = floor_below(workspace_.world(), position + up(area_.max.y + 1));
        const GroundState state = trodden_.contains({column, row}) ? GroundState::Reached : GroundState::Undecided;
        if (floor) ground.push_back({position + up(*floor), static_cast<float>(size_), state});
      }
    }
    output.add_details =
        [ground, shared = std::make_shared<Workspace>(workspace_, std::vector<SharedInput>())](Report& report) {
          if (report.ground.empty() && shared->known_ground() == nullptr) report.ground = ground;
        };
  }

 private:
  Workspace& workspace_;
  double size_;  // m, of a square
  Box area_;
  std::set<std::pair<int, int>> trodden_;
};

}  // namespace

std::unique_ptr<StreamingObserver> observe_start(const StreamingContext& context) {
  return std::make_unique<StartObserver>(context);
}

}  // namespace levelproof
