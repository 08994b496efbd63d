// Finds where a body has no room to pass, turn or fly, from its nav grid and the player's.
#include <queue>
#include <set>

#include "core/disjoint_sets.h"
#include "level/rooms/build_graph.h"
#include "metrics/findings/lack_of_room.h"
#include "scenarios/creatures/stages.h"

namespace levelproof {
namespace {

constexpr double min_cut_off_m2 = 2;
constexpr double same_passage_m = 2;
constexpr double level_ceiling_m = 0.05;
constexpr double column_error_m = 0.4;
constexpr double measuring_height_m = 0.6;
constexpr double mouth_m = 1.6;
// Columns that are nearer than this are one obstacle.
constexpr double min_aisle_m = 0.1;

class TightSpotFinder {
 public:
  TightSpotFinder(const std::string& name, const NavGrid& nav_grid, const Population& population)
      : name_(name),
        nav_grid_(nav_grid),
        body_(nav_grid.body()),
        player_(population.player()),
        players_(population.player_nav_grid()),
        rooms_(population.rooms()) {}

  // One row for each room and kind, at its tightest node.
  void add_cramped_ground() {
    const double turn = 2 * turning_radius_of(body_);
    const double width = 2 * body_.radius;
    const double area = square(nav_grid_.pitch());
    for (int index = 0; index < std::ssize(nav_grid_.nodes()); ++index) {
      const NavNode& node = nav_grid_[index];
      if (turn > 0 && node.width < width + turn) {
        add_to_room(TightSpotKind::NoRoomToTurn, node.room, node.feet, node.width, width + turn, area);
      } else if (turn > 0 && node.width < width + 2 * turn) {
        add_to_room(TightSpotKind::TurnOneWay, node.room, node.feet, node.width, width + 2 * turn, area);
      }
    }
  }

  // The sides of an arch are low too, but only its crown says how low the passage is. So the high parts of the nav grid
  // are flood-filled into the low ones, the highest first, and a gate's crown is where two of them meet.
  void add_low_ceilings() {
    const auto count = static_cast<int>(nav_grid_.nodes().size());
    DisjointSets parts(count);
    std::vector<int> owners(count, -1);
    std::priority_queue<std::tuple<double, int, int>> open;
    for (int node = 0; node < count; ++node) {
      bool is_level = nav_grid_[node].edge_count >= 8;
      for (const NavEdge& edge : nav_grid_.edges_of(node)) {
        if (!nav_grid_.is_low(node) && !nav_grid_.is_low(edge.to)) parts.join(node, edge.to);
        if (!nav_grid_.is_low(node) && nav_grid_.is_low(edge.to)) open.emplace(headroom_at(edge.to), edge.to, node);
        is_level = is_level && std::abs(headroom_at(edge.to) - headroom_at(node)) < level_ceiling_m;
      }
      if (nav_grid_.is_low(node) && is_level) add_low_node(node, square(nav_grid_.pitch()));
    }
    std::set<std::pair<int, int>> met;
    while (!open.empty()) {
      const auto [headroom, node, from] = open.top();
      open.pop();
      const int part = parts.find(from);
      if (owners[node] >= 0) {
        if (owners[node] != part && met.insert(std::minmax(owners[node], part)).second) add_low_node(node, 0);
        continue;
      }
      owners[node] = part;
      for (const NavEdge& edge : nav_grid_.edges_of(node)) {
        if (nav_grid_.is_low(edge.to)) open.emplace(headroom_at(edge.to), edge.to, part);
      }
    }
  }

  void add_dense_columns() {
    for (int room = 0; room < std::ssize(rooms_.graph.rooms); ++room) {
      const std::vector<Pillar>& pillars = rooms_.graph.rooms[room].pillars;
      for (auto first = pillars.begin(); first != pillars.end(); ++first) {
        for (auto second = pillars.begin(); second != first; ++second) {
          const double aisle = horizontal_distance(first->foot, second->foot) - first->radius - second->radius;
          if (aisle >= 2 * body_.radius + column_error_m) continue;
          // The room graph has only a bounding cylinder of each pillar, so the aisle is measured.
          const Vec3 across = normalized(horizontal(second->foot - first->foot));
          const Vec3 middle = first->foot + across * (first->radius + aisle / 2) + up(measuring_height_m);
          const Vec3 along = left_of(across) * std::max(first->radius, second->radius);
          const std::optional<Obstacle> gap =
              tightest_opening(player_.world, player_.doors, std::array{middle - along, middle + along}, body_.radius);
          if (gap && gap->limit == Limit::Width && gap->measured >= min_aisle_m && gap->margin() < 0)
            add_to_room(TightSpotKind::DenseColumns, room, gap->position, gap->measured, gap->needed, 0);
        }
      }
    }
  }

  // Adds each piece of the player's ground that borders on the body's ground, but that the body does not get into.
  void add_cut_off_ground(const std::vector<bool>& is_shared) {
    const auto count = static_cast<int>(is_shared.size());
    DisjointSets pieces(count);
    for (int node = 0; node < count; ++node) {
      for (const NavEdge& edge : players_.edges_of(node)) {
        if (!is_shared[node] && !is_shared[edge.to]) pieces.join(node, edge.to);
      }
    }
    for (int piece = 0; piece < count; ++piece) {
      if (is_shared[piece] || pieces.find(piece) != piece) continue;
      double area = 0;
      std::vector<int> mouths;
      pieces.for_each_member(piece, [&](int node) {
        const auto leads_out = [&](const NavEdge& edge) { return is_shared[edge.to]; };
        if (std::ranges::any_of(players_.edges_of(node), leads_out)) {
          mouths.push_back(node);
        } else {
          area += square(players_.pitch());
        }
      });
      if (area >= min_cut_off_m2 && !mouths.empty()) add_passage(passage_at(mouths, area));
    }
  }

  // A gate that is too small counts even where there is a detour.
  void add_small_gates() {
    for (const Portal& portal : rooms_.graph.portals) {
      Box box;
      for (const Vec3& corner : portal.polygon) box.add(corner);
      const Vec3 threshold = threshold_of(portal);
      if (box.size().y < min_aisle_m || nav_grid_.node_near(threshold, body_.radius + mouth_m) < 0) continue;
      const std::string room = portal.rooms.empty() ? "" : name_of(portal.rooms.front());
      for (const auto& [size, needed] :
           {std::pair{length(horizontal(box.size())), 2 * body_.radius}, {box.size().y, height_of(body_)}}) {
        if (size < needed - height_tolerance_m)
          add_passage({TightSpotKind::NoPassage, name_, room, threshold, size, needed});
      }
    }
  }

  [[nodiscard]] std::vector<TightSpot> rows() && {
    for (auto& entry : by_room_) passages_.push_back(std::move(entry.second));
    return std::move(passages_);
  }

 private:
  [[nodiscard]] std::string name_of(int room) const { return room < 0 ? "" : rooms_.graph.rooms[room].name; }

  [[nodiscard]] double headroom_at(int node) const {
    return nav_grid_[node].free.high - nav_grid_[node].free.low + height_of(body_);
  }

  void add_low_node(int node, double area) {
    add_to_room(TightSpotKind::NoRoomToFly, nav_grid_[node].room, nav_grid_[node].feet, headroom_at(node),
                body_.altitude + height_of(body_) / 2 + NavGrid::flying_margin_m, area);
  }

  void add_to_room(TightSpotKind kind, int room, const Vec3& position, double measured, double needed, double area) {
    const auto [entry, is_new] = by_room_.try_emplace({room, kind});
    TightSpot& row = entry->second;
    if (is_new || measured < row.measured) row = {kind, name_, name_of(room), position, measured, needed, row.area};
    row.area += area;
  }

  void add_passage(const TightSpot& passage) {
    const auto is_same = [&](const TightSpot& other) {
      return distance(other.position, passage.position) < same_passage_m;
    };
    if (std::ranges::none_of(passages_, is_same)) passages_.push_back(passage);
  }

  // The size of the opening is given if that is what stops the body. A ledge or a slope leaves it at 0.
  [[nodiscard]] TightSpot passage_at(const std::vector<int>& mouths, double area) const {
    const NavNode& mouth = players_[std::ranges::max(mouths, {}, [&](int node) { return players_[node].clearance; })];
    TightSpot passage{TightSpotKind::NoPassage, name_, name_of(mouth.room), mouth.feet, 0, 0, area};
    double lack = 0;
    for (const int near : players_.nodes_around(mouth.feet, mouth_m + body_.radius)) {
      const NavNode& node = players_[near];
      if (std::abs(node.feet.y - mouth.feet.y) > mouth_m) continue;
      const double headroom = node.free.high - node.free.low + players_.body().height;
      for (const auto& [size, needed] : {std::pair{node.width, 2 * body_.radius}, {headroom, height_of(body_)}}) {
        if (needed - size <= lack) continue;
        lack = needed - size;
        passage = {TightSpotKind::NoPassage, name_, name_of(node.room), node.feet, size, needed, area};
      }
    }
    return passage;
  }

  const std::string& name_;
  const NavGrid& nav_grid_;
  const Body& body_;
  const Environment& player_;
  const NavGrid& players_;
  const Rooms& rooms_;
  std::vector<TightSpot> passages_;
  std::map<std::pair<int, TightSpotKind>, TightSpot> by_room_;
};

}  // namespace

// A wider body keeps further from the walls, but still has the use of the room.
std::vector<bool> shared_nodes(const NavGrid& players, const NavGrid& nav_grid) {
  const double range = nav_grid.pitch() + std::max(0.0, nav_grid.body().radius - players.body().radius);
  std::vector<bool> is_shared;
  is_shared.reserve(players.nodes().size());
  for (const NavNode& node : players.nodes()) is_shared.push_back(nav_grid.node_near(node.feet, range) >= 0);
  return is_shared;
}

std::vector<TightSpot> tight_spots_of(const std::string& name, const NavGrid& nav_grid, const Population& population,
                                      const std::vector<bool>& is_shared) {
  TightSpotFinder finder(name, nav_grid, population);
  finder.add_cramped_ground();
  if (nav_grid.body().moves == Locomotion::Fly || nav_grid.body().flies) finder.add_low_ceilings();
  finder.add_dense_columns();
  if (nav_grid.is_whole()) finder.add_cut_off_ground(is_shared);
  finder.add_small_gates();
  return std::move(finder).rows();
}

}  // namespace levelproof
