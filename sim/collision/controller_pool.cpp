#include "sim/collision/controller_pool.h"

#include "level/profile/profile_keys.h"

namespace levelproof {
namespace {

constexpr std::size_t max_idle_controllers = 64;

}  // namespace

ControllerPool::ControllerPool(ControllerFactory factory, const Body& player, const Level& level)
    : factory_(std::move(factory)), player_(player) {
  for (const Marker& marker : level.markers) {
    for (const auto& [name, value] : marker.grants) grants_.emplace_back(grantable(name)->field, value);
  }
}

bool ControllerPool::is_for(Body body) const {
  for (const auto& [field, value] : grants_) {
    if (body.*field == value) body.*field = player_.*field;
  }
  // The ways out of the world are also sought on foot.
  body.flies = player_.flies;
  return body == player_;
}

ControllerPool::Entry ControllerPool::borrow(const Body& body, Solids solids) {
  {
    const std::scoped_lock lock(mutex_);
    const auto idle =
        std::ranges::find_if(idle_, [&](const Entry& entry) { return entry.body == body && entry.solids == solids; });
    if (idle != idle_.end()) {
      Entry entry = std::move(*idle);
      idle_.erase(idle);
      return entry;
    }
  }
  std::unique_ptr<Controller> controller = factory_(body, solids);
  if (!controller) throw InputError("CheckOptions::controller returned no controller");
  return {body, std::move(solids), std::move(controller)};
}

void ControllerPool::give_back(Entry entry) {
  const std::scoped_lock lock(mutex_);
  idle_.push_front(std::move(entry));
  if (idle_.size() > max_idle_controllers) idle_.pop_back();
}

}  // namespace levelproof
