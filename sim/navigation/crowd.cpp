#include "sim/navigation/crowd.h"

#include <DetourCrowd.h>

#include <cassert>
#include <utility>

namespace levelproof {
namespace {

constexpr double range_in_radii = 6;  // members that are further apart ignore each other
constexpr float separation_weight = 1;
// Detour's avoidance samples rings of velocities, and then refines around the best.
constexpr unsigned char sampled_directions = 5;
constexpr unsigned char sampled_rings = 2;
constexpr unsigned char sampling_depth = 2;
// Detour's default of 2.5 s is 12 m at a run, and every room has a wall within that distance.
constexpr float horizon_s = 0.6F;

Vec3 to_vec3(const float* values) { return {values[0], values[1], values[2]}; }

}  // namespace

Crowd::Crowd(const Navmesh& navmesh, const Body& body, int size)
    : origin_(navmesh.origin()), body_(body), crowd_(std::make_unique<dtCrowd>()), agents_(size, -1) {
  if (!crowd_->init(size, static_cast<float>(body.radius), &navmesh.polygons())) throw std::bad_alloc();
  dtObstacleAvoidanceParams avoidance = *crowd_->getObstacleAvoidanceParams(0);
  avoidance.adaptiveDivs = sampled_directions;
  avoidance.adaptiveRings = sampled_rings;
  avoidance.adaptiveDepth = sampling_depth;
  avoidance.horizTime = horizon_s;
  crowd_->setObstacleAvoidanceParams(0, &avoidance);
}

Crowd::~Crowd() = default;

int Crowd::enter(const Vec3& feet) {
  dtCrowdAgentParams params{};
  params.radius = static_cast<float>(body_.radius);
  params.height = static_cast<float>(body_.height);
  params.maxSpeed = static_cast<float>(body_.speed);
  params.maxAcceleration = params.maxSpeed;
  params.collisionQueryRange = static_cast<float>(range_in_radii * body_.radius);
  params.separationWeight = separation_weight;
  params.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_SEPARATION;
  return crowd_->addAgent(to_floats(feet - origin_).data(), &params);
}

std::vector<std::optional<Vec3>> Crowd::velocities(const std::vector<Member>& members, double seconds) {
  assert(members.size() == agents_.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Member& member = members[i];
    int& agent = agents_[i];
    const auto has_strayed = [&] {
      return horizontal_distance(origin_ + to_vec3(crowd_->getAgent(agent)->npos), member.feet) > 2 * body_.radius;
    };
    if (agent >= 0 && (!member.takes_part || has_strayed())) crowd_->removeAgent(std::exchange(agent, -1));
    if (member.takes_part && agent < 0) agent = enter(member.feet);
    if (agent < 0) continue;
    dtCrowdAgent& own = *crowd_->getEditableAgent(agent);
    std::ranges::copy(to_floats(member.feet - origin_), own.npos);
    std::ranges::copy(to_floats(member.velocity), own.vel);
    crowd_->requestMoveVelocity(agent, to_floats(member.wish).data());
  }
  crowd_->update(static_cast<float>(seconds), nullptr);
  std::vector<std::optional<Vec3>> velocities(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (agents_[i] >= 0 && crowd_->getAgent(agents_[i])->state == DT_CROWDAGENT_STATE_WALKING)
      velocities[i] = horizontal(to_vec3(crowd_->getAgent(agents_[i])->nvel));
  }
  return velocities;
}

}  // namespace levelproof
