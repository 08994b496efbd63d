// Places the dungeon's spawn and goal, and the doors and keys between them.
#include <fmt/core.h>

#include "generators/dungeon/plan.h"
#include "level/mesh/topology.h"

namespace levelproof::dungeon {
namespace {

constexpr int usual_locks = 3;
constexpr double marker_ground_m = 1;
constexpr double key_height_m = 0.9;
constexpr std::array<std::string_view, 8> key_words{"red", "blue", "gold", "green", "iron", "bone", "jade", "onyx"};

std::string id_of(std::size_t lock) {
  const std::string_view word = key_words[lock % key_words.size()];
  return lock < key_words.size() ? std::string(word) : fmt::format("{}{}", word, lock / key_words.size() + 1);
}

// The chamber on the lowest storey that is the most tunnels away from the start.
int farthest_chamber(const Plan& plan) {
  const std::vector<int> order = chambers_before(plan, {});
  return *std::find_if(order.rbegin(), order.rend(),
                       [&](int chamber) { return plan.chambers[chamber].storey == plan.settings.storeys - 1; });
}

// Only a tunnel that is on no cycle is worth locking. Most locks go on the path to the goal, and the rest on side
// branches. An older tunnel never lies behind a newer one, so they can be opened in index order.
std::vector<int> tunnels_to_lock(const Plan& plan, Random& random) {
  std::vector<int> on_path = tunnels_to(plan, plan.goal_chamber);
  std::vector<int> aside;
  for (int tunnel = 0; tunnel < std::ssize(plan.tunnels); ++tunnel) {
    if (!plan.tunnels[tunnel].is_on_cycle && !std::ranges::binary_search(on_path, tunnel)) aside.push_back(tunnel);
  }
  std::erase_if(on_path, [&](int tunnel) { return plan.tunnels[tunnel].is_on_cycle; });
  const int possible = static_cast<int>(on_path.size() + aside.size());
  const int locks = plan.settings.locks.value_or(std::min(usual_locks, possible));
  if (locks > possible)
    throw InputError(fmt::format("only {} of {} locks fit; ask for fewer locks or cycles", possible, locks));
  random.shuffle(on_path);
  random.shuffle(aside);
  const auto main_locks = std::min<std::ptrdiff_t>(std::ssize(on_path), locks - locks / 3);
  std::vector<int> chosen = std::move(on_path);
  chosen.insert(chosen.begin() + main_locks, aside.begin(), aside.end());
  chosen.resize(locks);
  std::ranges::sort(chosen);
  return chosen;
}

// A key is best at a dead end that the last door opened, and not in a room that already holds one.
int chamber_for_key(const Plan& plan, const std::vector<int>& open, const std::vector<int>& times_open,
                    Random& random) {
  std::pair<double, int> best{-infinity, 0};
  for (const int chamber : open) {
    const Chamber& room = plan.chambers[chamber];
    const double score = (times_open[chamber] == 0 ? 2 : 0) + (room.tunnels.size() == 1 ? 1 : 0) -
                         (chamber == 0 ? 1 : 0) - (chamber == plan.goal_chamber ? 9 : 0) -
                         1.5 * static_cast<double>(room.taken.size() - room.tunnels.size()) + random.uniform(0, 1.5);
    best = std::max(best, {score, chamber});
  }
  return best.second;
}

void add_locks(Plan& plan, Random& random) {
  std::vector<int> shut = tunnels_to_lock(plan, random);
  std::vector<int> times_open(plan.chambers.size());
  for (; !shut.empty(); shut.erase(shut.begin())) {
    const std::vector<int> open = chambers_before(plan, shut);
    const int chamber = chamber_for_key(plan, open, times_open, random);
    for (const int other : open) ++times_open[other];
    const std::string id = id_of(plan.doors.size());
    plan.doors.push_back({"door_" + id, shut.front(), static_cast<int>(plan.pieces.size())});
    plan.pieces.push_back(
        key_piece("key_" + id, chamber, claim_ground(plan.chambers[chamber], marker_ground_m, random)));
  }
}

}  // namespace

// A key that hovers over a low stand.
Piece key_piece(const std::string& name, int chamber, const Vec3& ground) {
  const Vec3 at = ground + up(key_height_m);
  Shape shape = lathe_shape(ground, {{0, 0.3}, {0.12, 0.12}, {0.5, 0.09}, {0.6, 0.22}}, 6);
  append(shape, lathe_shape(at, {{-0.22, 0.02}, {0.1, 0.02}, {0.14, 0.08}, {0.22, 0.08}, {0.26, 0.02}}, 6));
  for (const double tooth : {-0.2, -0.11})
    append(shape, block_shape(at + Vec3{0.06, tooth, 0}, {0.1, 0.045, 0.025}, 0));
  return {name, chamber, at, MaterialKind::Key, shape};
}

void place_progression(Plan& plan, Random& random) {
  plan.goal_chamber = farthest_chamber(plan);
  plan.pieces.push_back({"spawn", 0, claim_ground(plan.chambers[0], marker_ground_m, random)});
  const Vec3 ground = claim_ground(plan.chambers[plan.goal_chamber], 1.5 * marker_ground_m, random);
  Shape shrine = lathe_shape(ground, {{0, 0.6}, {0.2, 0.55}, {0.25, 0.3}, {0.9, 0.22}, {1, 0.4}}, 8);
  append(shrine, lathe_shape(ground, {{1, 0.02}, {1.4, 0.25}, {1.9, 0.01}}, 4));
  plan.pieces.push_back({"goal", plan.goal_chamber, ground + up(1), MaterialKind::Goal, shrine});
  add_locks(plan, random);
}

}  // namespace levelproof::dungeon
