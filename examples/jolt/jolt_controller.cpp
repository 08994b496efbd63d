#include "jolt_controller.h"

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <mutex>

namespace lp = levelproof;

namespace {

JPH::Vec3 to_jolt(const lp::Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
lp::Vec3 from_jolt(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

// Builds each mesh once, for all controllers.
class JoltMeshes {
 public:
  JPH::ShapeRefC of(const std::shared_ptr<const lp::Shape>& solid) {
    const std::scoped_lock lock(mutex_);
    JPH::ShapeRefC& mesh = meshes_[solid];
    if (mesh != nullptr) return mesh;
    JPH::TriangleList triangles;
    for (const auto& [a, b, c] : solid->triangles)
      triangles.emplace_back(to_jolt(solid->vertices[a]), to_jolt(solid->vertices[b]), to_jolt(solid->vertices[c]));
    const JPH::ShapeSettings::ShapeResult made = JPH::MeshShapeSettings(triangles).Create();
    if (made.HasError()) throw lp::InputError(std::string("Jolt refuses the level: ").append(made.GetError()));
    return mesh = made.Get();
  }

 private:
  std::mutex mutex_;
  std::map<std::shared_ptr<const lp::Shape>, JPH::ShapeRefC> meshes_;
};

class JoltController final : public lp::Controller {
 public:
  JoltController(const lp::Body& player, const lp::Body& body, const std::vector<JPH::ShapeRefC>& meshes)
      : body_(body), step_(player.step) {
    layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    world_.Init(static_cast<JPH::uint>(meshes.size()) + 1, 1, 1, 1, layers_, every_layer_, every_pair_);
    for (const JPH::ShapeRefC& mesh : meshes) {
      world_.GetBodyInterface().CreateAndAddBody(
          {mesh, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
          JPH::EActivation::DontActivate);
    }
    world_.OptimizeBroadPhase();

    const auto radius = static_cast<float>(player.radius);
    JPH::CharacterVirtualSettings settings;
    settings.mShape = new JPH::CapsuleShape(static_cast<float>(player.height / 2) - radius, radius);
    settings.mShapeOffset = to_jolt(lp::up(player.height / 2));
    settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -radius);
    settings.mCharacterPadding = static_cast<float>(player.padding);
    settings.mMaxSlopeAngle = static_cast<float>(lp::radians(body.max_slope));
    character_ = new JPH::CharacterVirtual(&settings, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), &world_);
    update_.mStickToFloorStepDown =
        to_jolt(lp::up(-(std::isfinite(player.floor_snap) ? player.floor_snap : player.step)));
  }

  lp::ControllerState step(const lp::ControllerState& state, const lp::Input& input) override {
    // The game's rules of movement. Put yours here.
    const lp::Vec3 last = lp::horizontal(state.velocity);
    const bool is_in_air = !state.is_on_ground || input.jump;
    const double acceleration = state.is_on_ground ? body_.acceleration : body_.air_acceleration;
    const lp::Vec3 run = last + lp::clamp_length(lp::horizontal(input.velocity) - last, acceleration * tick);
    double rise = state.velocity.y;
    if (state.is_on_ground) rise = input.jump ? std::sqrt(2 * body_.gravity * body_.jump_height) : 0;
    const double pull = is_in_air ? body_.gravity * tick : 0;

    // Nothing is left over from the last call, which may have been for another run.
    character_->SetPosition(JPH::RVec3(to_jolt(state.feet)));
    character_->SetLinearVelocity(to_jolt(run + lp::up(rise - pull / 2)));
    character_->RefreshContacts({}, {}, {}, {}, memory_);
    // Jolt would also step up a ledge that it brushes in mid-jump, and so jump a step higher than the profile says.
    update_.mWalkStairsStepUp = to_jolt(lp::up(is_in_air ? 0 : step_));
    character_->ExtendedUpdate(static_cast<float>(tick), to_jolt(lp::up(-body_.gravity)), update_, {}, {}, {}, {},
                               memory_);

    const lp::Vec3 feet = from_jolt(JPH::Vec3(character_->GetPosition()));
    const bool has_met_ceiling = rise - pull > 0 && feet.y - state.feet.y < (rise - pull) * tick / 2;
    const bool stands = character_->GetGroundState() == JPH::CharacterBase::EGroundState::OnGround && rise <= pull;
    return {feet, run + lp::up(stands || has_met_ceiling ? 0 : rise - pull), stands};
  }

 private:
  lp::Body body_;
  double step_;
  JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter every_layer_;
  JPH::ObjectLayerPairFilter every_pair_;
  JPH::PhysicsSystem world_;
  JPH::TempAllocatorMalloc memory_;
  JPH::Ref<JPH::CharacterVirtual> character_;
  JPH::CharacterVirtual::ExtendedUpdateSettings update_;
};

}  // namespace

lp::ControllerFactory jolt_controllers(const lp::Body& player) {
  if (player.shape != lp::BodyShape::Capsule || player.height <= 2 * player.radius)
    throw lp::InputError("this controller needs a capsule that is taller than it is wide");
  if (JPH::Factory::sInstance == nullptr) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  }
  return [player, built = std::make_shared<JoltMeshes>()](const lp::Body& body, const lp::Solids& solids) {
    std::vector<JPH::ShapeRefC> meshes;
    meshes.reserve(solids.size());
    for (const auto& solid : solids) meshes.push_back(built->of(solid));
    return std::make_unique<JoltController>(player, body, meshes);
  };
}
