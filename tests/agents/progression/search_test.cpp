// The search over keys and doors, on paper, against a search that tries every order.
#include <fmt/core.h>

#include <map>
#include <set>

#include "agents/progression/soft_lock.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

struct Puzzle {
  Level level;
  int areas = 0;
  std::vector<Passage> passages;  // `action` is a marker here

  int add_marker(Marker marker) {
    level.markers.push_back(std::move(marker));
    return static_cast<int>(level.markers.size()) - 1;
  }

  void add_key(int area, const std::string& id, bool consumable) {
    passages.push_back(
        {area, area, add_marker({.name = "key", .kind = MarkerKind::Key, .id = id, .consumable = consumable})});
  }

  void add_door(int a, int b, const std::string& id, int keys = 1) {
    const int door = add_marker(
        {.name = fmt::format("door_{}", level.markers.size()), .kind = MarkerKind::Door, .id = id, .keys = keys});
    passages.insert(passages.end(), {{a, a, door}, {b, b, door}, {a, b, -1, {door}}, {b, a, -1, {door}}});
  }

  [[nodiscard]] ProgressionSearch search(const Locks& locks) const {
    std::vector<Passage> by_action = passages;
    for (Passage& passage : by_action) {
      if (passage.action >= 0)
        passage.action = static_cast<int>(std::ranges::find(locks.actions(), passage.action, &Action::marker) -
                                          locks.actions().begin());
    }
    std::erase_if(by_action, [&](const Passage& passage) { return passage.action == std::ssize(locks.actions()); });
    return {locks, by_action, Flags(areas)};
  }

  [[nodiscard]] Flags goal() const {
    Flags flags(areas);
    flags.back() = 1;
    return flags;
  }
};

Puzzle random_puzzle(Random& random) {
  Puzzle puzzle{{}, 3 + random.below(4), {}};
  const auto id = [&] { return std::string(1, static_cast<char>('a' + random.below(3))); };
  for (int i = 1; i < puzzle.areas + 2; ++i) {
    const int to = i < puzzle.areas ? i : random.below(puzzle.areas);
    const int from = random.below(std::min(i, puzzle.areas));
    if (random.chance(0.55)) {
      puzzle.add_door(from, to, id(), random.chance(0.15) ? 2 : 1);
    } else if (random.chance(0.75) || puzzle.level.markers.empty()) {
      puzzle.passages.push_back({from, to});
    } else {
      const int trigger =
          puzzle.add_marker({.kind = MarkerKind::Trigger, .shuts = {random.pick(puzzle.level.markers).name}});
      if (random.chance(0.5)) puzzle.level.markers[trigger].until = {"key_" + id()};
      puzzle.passages.insert(puzzle.passages.end(), {{from, to, -1, {trigger}}, {to, from, -1, {trigger}}});
    }
  }
  for (int i = 3 + random.below(3); i > 0; --i)
    puzzle.add_key(random.below(puzzle.areas - 1), id(), random.chance(0.6));
  return puzzle;
}

// Every situation, with the fewest actions that lead to it.
std::map<Situation, int> every_situation(const ProgressionSearch& search, const Situation& start) {
  std::map<Situation, int> costs;
  for (std::set<std::pair<int, Situation>> open{{0, start}}; !open.empty();) {
    const auto [cost, at] = open.extract(open.begin()).value();
    if (!costs.emplace(at, cost).second) continue;
    for (const Passage& passage : search.passages()) {
      const std::optional<ProgressState> progress =
          passage.from == at.area ? search.after(passage, at.progress) : std::nullopt;
      if (progress) open.insert({cost + (*progress == at.progress ? 0 : 1), {passage.to, *progress}});
    }
  }
  return costs;
}

bool can_finish(const ProgressionSearch& search, const Situation& from) {
  return std::ranges::any_of(every_situation(search, from),
                             [&](const auto& entry) { return entry.first.area == search.area_count() - 1; });
}

// Counted as a plan counts them: the move that loses the game is an action too.
int fewest_actions_to_lose(const ProgressionSearch& search, const Situation& start) {
  int fewest = -1;
  for (const auto& [at, cost] : every_situation(search, start)) {
    for (const Passage& passage : search.passages()) {
      const std::optional<ProgressState> progress =
          passage.from == at.area ? search.after(passage, at.progress) : std::nullopt;
      if (progress && (fewest < 0 || cost + 1 < fewest) && !can_finish(search, {passage.to, *progress}))
        fewest = cost + 1;
    }
  }
  return fewest;
}

TEST(ProgressionSearch, AgreesWithTryingEveryOrder) {
  int locked = 0;
  int sound = 0;
  for_each_seed(400, [&](Random& random) {
    const Puzzle puzzle = random_puzzle(random);
    const Locks locks(puzzle.level);
    ProgressionSearch search = puzzle.search(locks);
    const Situation start{0, locks.nothing_done()};
    std::vector<std::optional<Plan>> plans;
    search.find_plans(start, Flags(puzzle.areas, 1), plans);
    std::set<int> reached;
    for (const auto& entry : every_situation(search, start)) reached.insert(entry.first.area);
    for (int area = 0; area < puzzle.areas; ++area) {
      ASSERT_EQ(plans[area].has_value(), reached.contains(area)) << area;
      EXPECT_TRUE(!plans[area] || search.moves_to(search.play(start, *plans[area]).value(), area));
    }
    if (!plans.back()) return;
    const std::optional<SoftLock> lock = find_soft_lock(search, start, puzzle.goal(), Flags(puzzle.areas));
    EXPECT_EQ(lock ? std::ssize(lock->plan) : -1, fewest_actions_to_lose(search, start));
    EXPECT_TRUE(!lock || !can_finish(search, lock->end));
    ++(lock ? locked : sound);
  });
  EXPECT_GT(std::min(locked, sound), 0);
}

// Each wing is entered by a door and left by a drop, and holds the key to the next.
TEST(ProgressionSearch, ThirtyWingsWithOneWayExitsAreDecided) {
  for (const bool consumable : {false, true}) {
    Puzzle puzzle{{}, 62, {}};
    puzzle.add_key(0, "0", consumable);
    for (int wing = 0; wing < 30; ++wing) {
      puzzle.add_door(0, 1 + 2 * wing, std::to_string(wing));
      puzzle.passages.insert(puzzle.passages.end(), {{1 + 2 * wing, 2 + 2 * wing}, {2 + 2 * wing, 0}});
      puzzle.add_key(2 + 2 * wing, std::to_string(wing + 1), consumable);
    }
    puzzle.add_door(0, 61, "30");
    const Locks locks(puzzle.level);
    ProgressionSearch search = puzzle.search(locks);
    EXPECT_FALSE(find_soft_lock(search, {0, locks.nothing_done()}, puzzle.goal(), Flags(puzzle.areas)));
  }
}

Puzzle hub_of_small_doors(int doors, int keys_in_hub, bool rooms_hold_keys) {
  Puzzle puzzle{{}, doors + 1, {}};
  for (int room = 1; room <= doors; ++room) {
    puzzle.add_door(0, room, "small");
    if (rooms_hold_keys) puzzle.add_key(room, "small", true);
  }
  for (int key = 0; key < keys_in_hub; ++key) puzzle.add_key(0, "small", true);
  return puzzle;
}

TEST(ProgressionSearch, EnoughSmallKeysForAllDoorsNeedNoSearch) {
  const Puzzle puzzle = hub_of_small_doors(30, 30, false);
  const Locks locks(puzzle.level);
  ProgressionSearch search = puzzle.search(locks);
  EXPECT_FALSE(find_soft_lock(search, {0, locks.nothing_done()}, puzzle.goal(), Flags(puzzle.areas)));
}

TEST(ProgressionSearch, TooManyOrdersAreGivenUp) {
  const Puzzle puzzle = hub_of_small_doors(30, 1, true);
  const Locks locks(puzzle.level);
  ProgressionSearch search = puzzle.search(locks);
  EXPECT_THROW((void)find_soft_lock(search, {0, locks.nothing_done()}, puzzle.goal(), Flags(puzzle.areas)),
               SearchTooLarge);
}

}  // namespace
}  // namespace levelproof::test
