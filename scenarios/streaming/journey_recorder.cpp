#include "scenarios/streaming/journey_recorder.h"

#include <utility>

#include "scenarios/camera/recordings.h"

namespace levelproof {
namespace {

constexpr int ticks_per_frame = 6;
// By then the player has left the chunks that a report shows.
constexpr double recorded_s = 25;
constexpr int first_enemy_track = 2;

}  // namespace

JourneyRecorder::JourneyRecorder(const Profile& profile)
    : body_(profile.player()), recording_{"the start of the streamed journey", "camera", ticks_per_frame * tick_s} {
  recording_.tracks = {{.name = std::string(player_body), .body = std::string(player_body), .radius = body_.radius},
                       camera_track(profile.camera)};
}

void JourneyRecorder::see_tick(const JourneyMoment& moment, std::vector<StagedEnemy>& enemies) {
  if (moment.tick % ticks_per_frame != 0 || moment.time() > recorded_s) return;
  std::vector<Track>& tracks = recording_.tracks;
  const std::size_t frames = tracks[0].frames.size();
  const Vec3 head = moment.player.feet + up(body_.height - body_.radius);
  tracks[0].frames.push_back(
      {.position = moment.player.feet, .facing = heading_of(moment.camera.heading), .height = body_.height});
  tracks[1].frames.push_back(
      {.position = moment.camera.position, .facing = moment.camera.facing, .height = 2 * tracks[1].radius});
  for (StagedEnemy& enemy : enemies) {
    const Vec3& feet = enemy.ambusher.state().feet;
    while (std::ssize(tracks) <= first_enemy_track + enemy.number) {
      tracks.push_back({.name = "enemy " + std::to_string(tracks.size() - 1),
                        .body = std::string(player_body),
                        .team = "enemies",
                        .radius = body_.radius});
      tracks.back().frames.assign(frames, {.position = feet});
    }
    Keyframe frame{
        .position = feet, .facing = normalized(horizontal(head - feet)), .height = enemy.ambusher.height_of(body_)};
    if (std::exchange(enemy.shots_recorded, enemy.ambusher.shots()) != enemy.ambusher.shots()) frame.shot = head;
    tracks[first_enemy_track + enemy.number].frames.push_back(frame);
  }
  // One that is gone has no height.
  for (Track& track : tracks) {
    if (track.frames.size() == frames)
      track.frames.push_back({.position = frames > 0 ? track.frames.back().position : head});
  }
}

}  // namespace levelproof
