#include <set>

#include "agents/bots/match.h"
#include "tests/support/bullet_referee.h"
#include "tests/support/yards.h"

namespace levelproof::test {
namespace {

// A level, with all that bots need to play on it.
struct Stage {
  explicit Stage(Level given)
      : level(std::move(given)),
        world(level),
        controller(world, doors, profile.player()),
        lines(level, doors),
        map(level, controller, lines, EyeHeights::of(profile), {level.markers[0].position, level.markers[1].position},
            1) {}

  SpawnPose spawn_pose_at(const Vec3& feet) {
    const BodyState state = controller.settle(feet).value_or(BodyState{});
    return {state, node_by(controller, map.nav_grid(), state)};
  }
  SpawnGroup group(int spawn) {
    return {level.markers[spawn].team, {&level.markers[spawn]}, {spawn_pose_at(level.markers[spawn].position)}};
  }
  DistanceField towards(const Vec3& feet) { return {map, DistanceField::Sense::Towards, {{spawn_pose_at(feet).node}}}; }

  Level level;
  Profile profile;
  WorldState doors;
  World world;
  CharacterController controller;
  Sightlines lines;
  TacticalMap map;
};

TEST(DistanceField, DistancesInTheOpenAreStraightAtEveryBearing) {
  Stage stage(yard(40, 40).build());
  const Vec3 centre = stage.map.feet(stage.spawn_pose_at({20, 0, 20}).node);
  const DistanceField field = stage.towards(centre);
  for (int node = 0; node < stage.map.size(); ++node) {
    const double straight = distance(stage.map.feet(node), centre);
    ASSERT_NEAR(field.cost(node), straight, 0.1 + 0.015 * straight);
  }
}

TEST(TacticalMap, ADropRunsOneWay) {
  for_each_seed(3, [](Random& random) {
    const Placement place = Placement::random(random);
    SceneBuilder scene = yard(20, 8, 8).block({0, 0, 0}, {8, 3, 8});
    scene.named("spawn_red").position.y = 3;
    Stage stage(scene.build(place));
    const Vec3 top = place({2, 3, 4});
    const Vec3 bottom = place({18, 0, 4});
    EXPECT_TRUE(PathFollower::travel(stage.map, stage.spawn_pose_at(top), stage.towards(bottom)));
    EXPECT_FALSE(stage.towards(top).reaches(stage.spawn_pose_at(bottom).node));
  });
}

TEST(TacticalMap, ItsWaysCrossWhatTheBodyCanJustCrossAndNothingElse) {
  const std::vector<std::tuple<const char*, bool, std::function<void(SceneBuilder&)>>> barriers{
      {"a door of 0.75 m", true, [](SceneBuilder& s) { s.wall_with_door(10, 0.3, 8, 6, 3.1, 0.75, 2.1); }},
      {"a door of 0.5 m", false, [](SceneBuilder& s) { s.wall_with_door(10, 0.3, 8, 6, 3.1, 0.5, 2.1); }},
      {"a wall of 0.8 m", true,
       [](SceneBuilder& s) {
         s.block({10, 0, 0}, {11.5, 0.8, 8});
       }},
      {"a wall of 1.6 m", false,
       [](SceneBuilder& s) {
         s.block({10, 0, 0}, {11.5, 1.6, 8});
       }},
      {"a pit of 2.5 m", true,
       [](SceneBuilder& s) {
         s.volume(VolumeKind::Kill, "kill", {9, -1, 0}, {11.5, 0.05, 8});
       }},
  };
  for_each_seed(3, {61}, [&](Random& random) {
    for (const auto& [name, is_crossed, add] : barriers) {
      const Placement place = Placement::random(random);
      SceneBuilder scene = yard(20, 8, 6);
      add(scene);
      Stage stage(scene.build(place));
      const auto route =
          PathFollower::travel(stage.map, stage.spawn_pose_at(place({2, 0, 4})), stage.towards(place({18, 0, 4})));
      EXPECT_EQ(route.has_value(), is_crossed) << name;
    }
  });
}

TEST(TacticalMap, SmallCratesAreAWayUp) {
  for_each_seed(8, [](Random& random) {
    const Placement place = Placement::random(random);
    SceneBuilder scene = yard(20, 8, 7).block({12, 0, 0}, {20, 2.4, 8});
    scene.block({9.6, 0, 3}, {10.8, 0.8, 4.2}).block({10.8, 0, 3}, {12, 1.6, 4.2}).named("spawn_blue").position.y = 2.4;
    Stage stage(scene.build(place));
    EXPECT_TRUE(
        PathFollower::travel(stage.map, stage.spawn_pose_at(place({2, 0, 4})), stage.towards(place({18, 2.4, 4}))));
  });
}

struct Watch {
  std::optional<double> seen;   // s
  std::optional<double> fired;  // s
};

// A bot runs along +x from x = 20, and a still enemy stands at `enemy`.
Watch watch_bot(Stage& stage, const Vec3& enemy, Random& random) {
  const DistanceField onward = stage.towards({38, 0, 10});
  Bot bot(stage.map, stage.profile.bots, stage.spawn_pose_at({20, 0, 10}), 0, Random(random.next()));
  bot.head_for(onward, {}, 0);
  while (!bot.figure().is_moving) static_cast<void>(bot.act({}));
  Watch watch;
  for (int turn = 0; turn < 20 && !watch.fired; ++turn) {
    const std::array figures{Silhouette{enemy, stage.map.eyes().standing, 1, true}};
    if (bot.act(figures)) watch.fired = turn * turn_s;
    if (bot.sees_enemy() && !watch.seen) watch.seen = turn * turn_s;
  }
  return watch;
}

TEST(Bot, ItSeesWhatIsInFrontAndFiresAfterItsReactionTime) {
  Stage stage(yard(40, 20).build());
  stage.profile.bots.reaction_time = 1;
  for_each_seed(5, [&](Random& random) {
    const Watch watch = watch_bot(stage, {39, 0, 10}, random);
    EXPECT_NEAR(watch.fired.value_or(infinity) - watch.seen.value_or(0), 1.05, 0.26);
    EXPECT_FALSE(watch_bot(stage, {1, 0, 10}, random).seen) << "it has no eyes in its back";
  });
}

TEST(Bot, FoliageHidesAnEnemyAndGlassProtectsOne) {
  for_each_seed(2, [&](Random& random) {
    SceneBuilder scene = yard(42, 20).block({40.5, 0, 0}, {40.7, 4, 20});
    scene.level().meshes.back().surface = {false, true, false};
    Stage hedged(scene.build());
    EXPECT_FALSE(watch_bot(hedged, {41.5, 0, 10}, random).seen);
    scene.level().meshes.back().surface = {true, false, true};
    Stage glazed(scene.build());
    const Watch watch = watch_bot(glazed, {41.5, 0, 10}, random);
    EXPECT_TRUE(watch.seen && !watch.fired);
  });
}

SceneBuilder yard_with_crates(Random& random) {
  SceneBuilder scene = yard(50, 20);
  for (int crate = 0; crate < 24; ++crate) {
    const Vec3 corner{random.uniform(5, 44), 0, random.uniform(0, 18)};
    scene.block(corner, corner + Vec3{1, crate % 3 == 0 ? 3 : 1.2, 2});
  }
  return scene;
}

TEST(Match, BotsUseCoverAndNeitherTheyNorTheirHitsGoThroughIt) {
  for_each_seed(2, [](Random& random) {
    Stage stage(yard_with_crates(random).build(Placement::random(random)));
    const Battlefield field(stage.map, {stage.group(0), stage.group(1)}, true, {}, 1);
    BulletReferee referee(stage.level, stage.level.markers[0].position);
    std::set<Posture> postures;
    std::map<int, Vec3> last;
    const auto audit = [&](int index, const Bot& bot, const std::optional<Shot>& shot) {
      const Silhouette figure = bot.figure();
      postures.insert(bot.posture());
      EXPECT_LT(referee.depth(capsule_of(stage.profile.player()), figure.feet), 0.002);
      const Vec3 before = last.try_emplace(index, figure.feet).first->second;
      EXPECT_LE(horizontal_distance(before, figure.feet), stage.profile.player().speed * turn_s + 0.01);
      last[index] = figure.feet;
      const auto is_clear_from = [&](double eye) { return stage.world.in_sight(before + up(eye), shot->aim, {}); };
      EXPECT_TRUE(!shot || !shot->hits || is_clear_from(stage.map.eyes().standing) ||
                  is_clear_from(stage.map.eyes().crouching));
    };
    for (int match = 0; match < 3; ++match) {
      last.clear();
      EXPECT_FALSE(
          play_match(field, stage.profile.bots, {Mode::Deathmatch, {0, 1}, random.next()}, audit).kills.empty());
    }
    EXPECT_THAT(postures, testing::IsSupersetOf({Posture::Running, Posture::Hiding, Posture::Peeking}));
  });
}

TEST(Match, ContactComesWhenTheSidesHaveRunIntoSight) {
  Profile profile = quick_balance(20);
  profile.bots.range = 20;
  const Report report = weighed(yard(134, 4).build(), profile);
  // From 130 m apart to the 30 m at which they see, at 5 m/s each, and the first of four sets out after about 0.3 s.
  EXPECT_NEAR(report.metrics.at("balance.deathmatch.first_contact_s"), 10.4, 0.4);
}

}  // namespace
}  // namespace levelproof::test
