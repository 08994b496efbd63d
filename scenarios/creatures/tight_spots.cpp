#include "scenarios/creatures/tight_spots.h"

#include <queue>
#include <set>

#include "core/disjoint_sets.h"
#include "level/rooms/build_graph.h"
#include "metrics/findings/lack_of_room.h"

namespace levelproof {
namespace {

constexpr double least_cut_off_m2 = 2;
constexpr double same_passage_m = 2;
constexpr double level_ceiling_m = 0.05;
constexpr double column_error_m = 0.4;
constexpr double measuring_height_m = 0.6;
constexpr double mouth_m = 1.6;
// Columns that are nearer than this are one obstacle.
constexpr double least_aisle_m = 0.1;

class Tables {
 public:
  Tables(const std::string& name, const Chart& chart, const Stage& stage)
      : name_(name),
        chart_(chart),
        body_(chart.body()),
        player_(stage.player()),
        players_(stage.player_chart()),
        rooms_(stage.rooms()) {}

  // One row for each room and kind, at its tightest spot.
  void add_cramped_ground() {
    const double turn = 2 * turning_radius_of(body_);
    const double width = 2 * body_.radius;
    const double area = square(chart_.pitch());
    for (int index = 0; index < std::ssize(chart_.spots()); ++index) {
      const Spot& spot = chart_[index];
      if (turn > 0 && spot.width < width + turn) {
        add_to_room(TightSpotKind::NoRoomToTurn, spot.room, spot.feet, spot.width, width + turn, area);
      } else if (turn > 0 && spot.width < width + 2 * turn) {
        add_to_room(TightSpotKind::TurnOneWay, spot.room, spot.feet, spot.width, width + 2 * turn, area);
      }
    }
  }

  // The sides of an arch are low too, but only its crown says how low the way is. So the lofty parts of the chart
  // spread, into the highest of the rest first, and a gate's crown is where two of them meet.
  void add_low_ceilings() {
    const auto count = static_cast<int>(chart_.spots().size());
    DisjointSets parts(count);
    std::vector<int> owners(count, -1);
    std::priority_queue<std::tuple<double, int, int>> open;
    for (int spot = 0; spot < count; ++spot) {
      bool is_level = chart_[spot].lane_count >= 8;
      for (const Lane& lane : chart_.lanes_of(spot)) {
        if (!chart_.is_low(spot) && !chart_.is_low(lane.to)) parts.join(spot, lane.to);
        if (!chart_.is_low(spot) && chart_.is_low(lane.to)) open.emplace(headroom_at(lane.to), lane.to, spot);
        is_level = is_level && std::abs(headroom_at(lane.to) - headroom_at(spot)) < level_ceiling_m;
      }
      if (chart_.is_low(spot) && is_level) add_low_spot(spot, square(chart_.pitch()));
    }
    std::set<std::pair<int, int>> met;
    while (!open.empty()) {
      const auto [headroom, spot, from] = open.top();
      open.pop();
      const int part = parts.find(from);
      if (owners[spot] >= 0) {
        if (owners[spot] != part && met.insert(std::minmax(owners[spot], part)).second) add_low_spot(spot, 0);
        continue;
      }
      owners[spot] = part;
      for (const Lane& lane : chart_.lanes_of(spot)) {
        if (chart_.is_low(lane.to)) open.emplace(headroom_at(lane.to), lane.to, part);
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
          // The room graph has only a cylinder round each, so the aisle is measured.
          const Vec3 across = normalized(horizontal(second->foot - first->foot));
          const Vec3 middle = first->foot + across * (first->radius + aisle / 2) + up(measuring_height_m);
          const Vec3 along = left_of(across) * std::max(first->radius, second->radius);
          const std::optional<Obstacle> gap =
              tightest_opening(player_.world, player_.doors, std::array{middle - along, middle + along}, body_.radius);
          if (gap && gap->limit == Limit::Width && gap->measured >= least_aisle_m && gap->margin() < 0)
            add_to_room(TightSpotKind::DenseColumns, room, gap->position, gap->measured, gap->needed, 0);
        }
      }
    }
  }

  // Each piece of the player's ground that borders on the body's, but that it does not get into.
  void add_cut_off_ground(const std::vector<bool>& is_shared) {
    const auto count = static_cast<int>(is_shared.size());
    DisjointSets pieces(count);
    for (int spot = 0; spot < count; ++spot) {
      for (const Lane& lane : players_.lanes_of(spot)) {
        if (!is_shared[spot] && !is_shared[lane.to]) pieces.join(spot, lane.to);
      }
    }
    for (int piece = 0; piece < count; ++piece) {
      if (is_shared[piece] || pieces.find(piece) != piece) continue;
      double area = 0;
      std::vector<int> mouths;
      pieces.for_each_member(piece, [&](int spot) {
        const auto leads_out = [&](const Lane& lane) { return is_shared[lane.to]; };
        if (std::ranges::any_of(players_.lanes_of(spot), leads_out)) {
          mouths.push_back(spot);
        } else {
          area += square(players_.pitch());
        }
      });
      if (area >= least_cut_off_m2 && !mouths.empty()) add_passage(passage_at(mouths, area));
    }
  }

  // These count even where there is a way round.
  void add_small_gates() {
    for (const Portal& portal : rooms_.graph.portals) {
      Box box;
      for (const Vec3& corner : portal.polygon) box.add(corner);
      const Vec3 threshold = threshold_of(portal);
      if (box.size().y < least_aisle_m || chart_.spot_near(threshold, body_.radius + mouth_m) < 0) continue;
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

  [[nodiscard]] double headroom_at(int spot) const {
    return chart_[spot].free.high - chart_[spot].free.low + height_of(body_);
  }

  void add_low_spot(int spot, double area) {
    add_to_room(TightSpotKind::NoRoomToFly, chart_[spot].room, chart_[spot].feet, headroom_at(spot),
                body_.altitude + height_of(body_) / 2 + Chart::flying_margin_m, area);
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
    const Spot& mouth = players_[std::ranges::max(mouths, {}, [&](int spot) { return players_[spot].clearance; })];
    TightSpot passage{TightSpotKind::NoPassage, name_, name_of(mouth.room), mouth.feet, 0, 0, area};
    double lack = 0;
    for (const int near : players_.spots_round(mouth.feet, mouth_m + body_.radius)) {
      const Spot& spot = players_[near];
      if (std::abs(spot.feet.y - mouth.feet.y) > mouth_m) continue;
      const double headroom = spot.free.high - spot.free.low + players_.body().height;
      for (const auto& [size, needed] : {std::pair{spot.width, 2 * body_.radius}, {headroom, height_of(body_)}}) {
        if (needed - size <= lack) continue;
        lack = needed - size;
        passage = {TightSpotKind::NoPassage, name_, name_of(spot.room), spot.feet, size, needed, area};
      }
    }
    return passage;
  }

  const std::string& name_;
  const Chart& chart_;
  const Body& body_;
  const Habitat& player_;
  const Chart& players_;
  const Rooms& rooms_;
  std::vector<TightSpot> passages_;
  std::map<std::pair<int, TightSpotKind>, TightSpot> by_room_;
};

}  // namespace

// A wider body keeps further from the walls, but has the use of the room all the same.
std::vector<bool> shared_spots(const Chart& players, const Chart& chart) {
  const double range = chart.pitch() + std::max(0.0, chart.body().radius - players.body().radius);
  std::vector<bool> is_shared;
  is_shared.reserve(players.spots().size());
  for (const Spot& spot : players.spots()) is_shared.push_back(chart.spot_near(spot.feet, range) >= 0);
  return is_shared;
}

std::vector<TightSpot> tight_spots_of(const std::string& name, const Chart& chart, const Stage& stage,
                                      const std::vector<bool>& is_shared) {
  Tables tables(name, chart, stage);
  tables.add_cramped_ground();
  if (chart.body().moves == Locomotion::Fly || chart.body().flies) tables.add_low_ceilings();
  tables.add_dense_columns();
  if (chart.is_whole()) tables.add_cut_off_ground(is_shared);
  tables.add_small_gates();
  return std::move(tables).rows();
}

}  // namespace levelproof
