#include "agents/creatures/squad.h"

namespace levelproof {
namespace {

constexpr int ticks_per_attack = 60;
constexpr double flanking_step_rad = radians(15);
constexpr int ticks_per_jostle = 4;
constexpr double peer_range_in_radii = 6;

}  // namespace

Troop::Troop(const Kind& kind, std::vector<std::unique_ptr<Creature>> creatures)
    : kind_(kind), wayfinder_(kind.chart, kind.rooms) {
  members_.reserve(creatures.size());
  for (std::unique_ptr<Creature>& creature : creatures) {
    const int spot = kind.chart.track(-1, creature->feet());
    members_.push_back({std::move(creature), {.spot = spot}});
  }
  if (kind.navmesh != nullptr && members_.size() > 1)
    crowd_.emplace(*kind.navmesh, kind.habitat.body, static_cast<int>(members_.size()));
}

void Troop::chase(const BodyState& player, const Body& of_player) {
  has_new_orders_ = has_new_orders_ || !quarry_;
  quarry_ = {player.feet, capsule_of(of_player)};
  wayfinder_.follow(player.feet);
}

void Troop::head_for(int spot) {
  has_new_orders_ = true;
  quarry_.reset();
  wayfinder_.head_for(spot);
}

bool Troop::flee(int threat_spot, double range) {
  const int own = members_.front().headway.spot;
  if (own < 0 || threat_spot < 0) return false;
  ChartField from_here(kind_.chart, ChartField::Style::Roomy);
  ChartField from_threat(kind_.chart, ChartField::Style::Roomy);
  from_here.aim_at(own);
  from_threat.aim_at(threat_spot);
  // In a corner it would have no room to turn and fight.
  const double elbow_room = 2 * outer_radius_of(kind_.habitat.body);
  std::pair<double, int> best{-infinity, own};
  for (const int spot : from_here.spots_within(range)) {
    const double apart = from_threat.cost_from(spot);
    if (from_here.cost_from(spot) < apart && !kind_.chart.is_nook(spot))
      best = std::max(best, {apart + 4 * std::min(kind_.chart[spot].clearance, elbow_room), spot});
  }
  head_for(best.second);
  return best.second != own;
}

bool Troop::can_strike(const Creature& creature) const {
  if (!quarry_ || !creature.can_attack()) return false;
  const Body& body = creature.body();
  const Vec3 feet = creature.feet();
  const double range = outer_radius_of(body) + height_of(body) + body.reach + quarry_->capsule.radius;
  if (length_squared(horizontal(feet - quarry_->feet)) > square(range)) return false;
  const Vec3 nearest = quarry_->capsule.axis_point(quarry_->feet, feet.y + height_of(body) / 2);
  return touches(creature, kind_.habitat, nearest, quarry_->capsule.radius);
}

// Behind others that are already at the player, it goes round them to a free side.
void Troop::flank(const Member& member, Orders& orders) const {
  const Vec3 feet = member.creature->feet();
  const Vec3 prey = horizontal(orders.prey.value_or(feet)) + up(feet.y);
  const double spacing = 2 * outer_radius_of(kind_.habitat.body);
  const double apart = distance(feet, prey);
  if (member.orders.is_in_reach || apart > 3 * spacing + kind_.habitat.body.reach) return;
  const auto is_free = [&](const Vec3& outwards) {
    return std::ranges::none_of(members_, [&](const Member& other) {
      return &other != &member && other.is_in_play && other.orders.is_in_reach &&
             distance_in_plan(prey + outwards * spacing, prey + outwards * apart, other.creature->feet()) < spacing;
    });
  };
  const double bearing = bearing_of(feet - prey);
  if (is_free(heading_of(bearing))) return;
  for (int step = 1; step * flanking_step_rad <= std::numbers::pi; ++step) {
    for (const int side : {1, -1}) {
      if (!is_free(heading_of(bearing + side * step * flanking_step_rad))) continue;
      const Vec3 point =
          prey + heading_of(bearing + side * 2 * flanking_step_rad) * (2.2 * spacing + kind_.habitat.body.reach);
      const int spot = kind_.chart.track(orders.spot, point);
      if (spot < 0 || kind_.chart.clearance_at(spot, point) < 0) continue;
      orders.aim = point;
      return;
    }
  }
}

void Troop::give_orders(Member& member) {
  spots_.clear();
  for (const Member& other : members_) {
    if (other.is_in_play) spots_.push_back(other.headway.spot);
  }
  // Waiting at the player's side is not being held up.
  if (member.orders.is_in_reach) member.headway.ticks = 0;
  Orders orders = wayfinder_.orders_for(member.headway, member.creature->feet(), 1, spots_);
  if (quarry_ && orders.is_last_leg) orders.prey = quarry_->feet + up(quarry_->capsule.height);
  if (orders.prey && kind_.habitat.body.moves != Locomotion::Fly) flank(member, orders);
  orders.jostled = member.orders.jostled;
  orders.peers = std::move(member.orders.peers);
  member.orders = std::move(orders);
}

// Those that have jammed in a doorway, or met head on, squeeze past each other in the end.
void Troop::find_peers(Member& member) {
  std::vector<Vec3>& peers = member.orders.peers;
  peers.clear();
  const std::size_t own = &member - members_.data();
  const double range = peer_range_in_radii * outer_radius_of(kind_.habitat.body);
  const auto is_queueing = [&] {
    return std::ranges::any_of(members_, [&](const Member& other) {
      return other.is_in_play && other.orders.is_in_reach && distance(other.creature->feet(), feet_[own]) < range;
    });
  };
  if (member.headway.careful_ticks > 0 && !is_queueing()) return;
  for (std::size_t other = 0; other < members_.size(); ++other) {
    if (other != own && members_[other].is_in_play && length_squared(feet_[other] - feet_[own]) < square(range))
      peers.push_back(feet_[other]);
  }
}

void Troop::jostle() {
  if (!crowd_) return;
  const double speed = kind_.habitat.body.speed;
  std::vector<Crowd::Member> crowd;
  crowd.reserve(members_.size());
  for (Member& member : members_) {
    const Vec3 feet = member.creature->feet();
    const Vec3 way = member.orders.is_in_reach ? Vec3{} : horizontal(member.orders.aim.value_or(feet) - feet);
    crowd.push_back(
        {feet, member.velocity, normalized(way) * speed, member.is_in_play && !member.orders.peers.empty()});
    member.orders.jostled.reset();
  }
  if (std::ranges::none_of(crowd, &Crowd::Member::takes_part)) return;
  const std::vector<std::optional<Vec3>> velocities = crowd_->velocities(crowd, ticks_per_jostle * tick_s);
  for (std::size_t i = 0; i < members_.size(); ++i) {
    if (!members_[i].orders.is_in_reach) members_[i].orders.jostled = velocities[i];
  }
}

void Troop::step() {
  feet_.clear();
  for (const Member& member : members_) feet_.push_back(member.creature->feet());
  for (int i = 0; i < std::ssize(members_); ++i) {
    Member& member = members_[i];
    if (!member.is_in_play) continue;
    if (has_new_orders_ || (ticks_ + i) % Wayfinder::ticks_per_order == 0) give_orders(member);
    member.orders.is_in_reach = can_strike(*member.creature);
    member.resting_ticks = std::max(0, member.resting_ticks - 1);
    if (member.orders.is_in_reach && member.resting_ticks == 0) {
      member.creature->log().count(Manoeuvre::Attack);
      member.resting_ticks = ticks_per_attack;
    }
  }
  if (ticks_ % ticks_per_jostle == 0) jostle();
  for (std::size_t i = 0; i < members_.size(); ++i) {
    if (!members_[i].is_in_play) continue;
    find_peers(members_[i]);
    members_[i].creature->step(members_[i].orders);
    members_[i].velocity = horizontal(members_[i].creature->feet() - feet_[i]) * ticks_per_second;
    feet_[i] = members_[i].creature->feet();
  }
  has_new_orders_ = false;
  ++ticks_;
}

}  // namespace levelproof
