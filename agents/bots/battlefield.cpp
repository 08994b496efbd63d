#include "agents/bots/battlefield.h"

#include "core/parallel.h"

namespace levelproof {
namespace {

// As shares of the shortest way.
constexpr double least_detour = 0.02;
constexpr double most_detour = 0.35;
constexpr int most_places_drawn = 40;
// A metre nearer to the spawns is worth this many of the hunter's own way.
constexpr double pull_of_spawns = 3;

}  // namespace

Battlefield::Battlefield(const Arena& arena, std::vector<Camp> camps, bool has_teams, std::vector<const Marker*> goals,
                         int threads)
    : arena_(arena), camps_(std::move(camps)), has_teams_(has_teams), goals_(std::move(goals)) {
  std::vector<std::vector<ArenaField::Source>> sources;
  for (const Camp& camp : camps_) {
    auto& own = sources.emplace_back();
    for (const Post& post : camp.posts) own.push_back({post.spot, distance(post.state.feet, arena.feet(post.spot))});
  }
  for (const Marker* goal : goals_) {
    auto& own = sources.emplace_back();
    for (const int spot : arena.spots_touching(*goal))
      own.push_back({spot, horizontal_distance(arena.feet(spot), goal->position)});
  }
  const auto first_from = static_cast<int>(sources.size());
  for (int side = 0; side < sides(); ++side) {
    first_post_.push_back(static_cast<int>(sources.size()));
    for (const ArenaField::Source& post : std::vector(sources[side])) sources.push_back({post});
  }
  fields_.resize(sources.size());
  parallel_for(static_cast<int>(sources.size()), threads, [&](int index) {
    fields_[index].emplace(arena, index < first_from ? ArenaField::Sense::Towards : ArenaField::Sense::From,
                           sources[index]);
  });
  for (int side = 0; side < sides(); ++side) lure_to_doorstep(side);
}

// Where the others cannot get to a side's spawns, as behind a drop, they go for the nearest ground that it comes to.
void Battlefield::lure_to_doorstep(int side) {
  const auto gets_there = [&](const Camp& camp) { return towards_side(side).reaches(camp.posts.front().spot); };
  if (std::ranges::all_of(camps_, gets_there)) return;
  std::vector<ArenaField::Source> sources;
  for (int spot = 0; spot < arena_.size(); ++spot) {
    if (const double way = cost_from(side, spot); std::isfinite(way)) sources.push_back({spot, pull_of_spawns * way});
  }
  fields_[side].emplace(arena_, ArenaField::Sense::Towards, sources);
}

double Battlefield::cost_from(int side, int spot) const {
  double least = infinity;
  for (int post = 0; post < std::ssize(camps_[side].posts); ++post)
    least = std::min(least, from_post(side, post).cost(spot));
  return least;
}

int Battlefield::nearest_post(int side, const ArenaField& towards) const {
  const std::vector<Post>& posts = camps_[side].posts;
  return static_cast<int>(
      std::ranges::min_element(posts, {}, [&](const Post& post) { return towards.cost(post.spot); }) - posts.begin());
}

Itinerary Battlefield::some_way(int side, int post, const ArenaField& towards, Random& random) const {
  const int start = camps_[side].posts[post].spot;
  if (!towards.reaches(start)) return {};
  const ArenaField& from = from_post(side, post);
  const double longest = towards.cost(start) * (1 + random.uniform(least_detour, most_detour));
  for (int draw = 0; draw < most_places_drawn; ++draw) {
    const int place = random.below(arena_.size());
    if (from.cost(place) + towards.cost(place) > longest) continue;
    Itinerary way = from.way_of(place);
    const Itinerary onward = towards.way_of(place);
    // Nobody walks into a dead end only to turn round.
    auto next = onward.begin() + 1;
    for (; way.size() > 1 && next != onward.end() && next->spot == way[way.size() - 2].spot; ++next) way.pop_back();
    way.insert(way.end(), next, onward.end());
    return way;
  }
  return towards.way_of(start);
}

}  // namespace levelproof
