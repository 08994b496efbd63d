// How each creature moves. Bullet audits every tick.
#include "agents/creatures/scripted_player.h"
#include "scenarios/creatures/population.h"
#include "tests/support/checking.h"
#include "tests/support/creature_audit.h"

namespace levelproof::test {
namespace {

using testing::AllOf;
using testing::Gt;
using testing::Lt;

constexpr double pi = std::numbers::pi;
using Film = std::vector<CreatureShape>;

// One kind of creature in a small level.
class Pen {
 public:
  Pen(SceneBuilder scene, const std::string& body, const std::vector<Vec3>& spawns, double heading = 0,
      Profile profile = {})
      : level_(with_spawns(scene, body, spawns)),
        profile_(std::move(profile)),
        workspace_(level_, profile_, 1),
        population_(workspace_),
        kind_(population_.squad_context_of(population_.species().front())),
        audit_(level_) {
    std::vector<std::unique_ptr<Creature>> creatures;
    creatures.reserve(spawns.size());
    for (const Vec3& spawn : spawns) creatures.push_back(spawn_creature(kind_.environment, spawn, heading));
    squad_.emplace(kind_, std::move(creatures));
    for (const Squad::Member& member : squad_->members()) audit_.look_at(*member.creature, true);
  }
  Pen(const Pen&) = delete;
  Pen& operator=(const Pen&) = delete;
  ~Pen() {
    EXPECT_LT(audit_.deepest(), 0.005);
    EXPECT_LT(audit_.longest_move(), 0.3);
  }

  [[nodiscard]] Squad& squad() { return *squad_; }
  [[nodiscard]] Creature& creature(int index = 0) { return *squad_->members()[index].creature; }
  [[nodiscard]] int count_of(Manoeuvre manoeuvre) { return creature().log().count_of(manoeuvre); }
  [[nodiscard]] int node_at(const Vec3& feet) const { return kind_.nav_grid.node_near(feet, 1); }
  [[nodiscard]] double min_spacing() const { return min_spacing_; }

  Film go_to(const Vec3& feet, double seconds = 15) {
    squad_->head_for(node_at(feet));
    Film recording = play(seconds, [&] { return horizontal_distance(creature().feet(), squad_->destination()) < 0.6; });
    EXPECT_LT(horizontal_distance(creature().feet(), feet), 1.2);
    return recording;
  }

  // Until all have attacked.
  Film chase(const Vec3& player, double seconds = 15) {
    squad_->chase(standing_at(player, player.y), {});
    return play(seconds, [&] {
      return std::ranges::all_of(squad_->members(), [](const Squad::Member& member) {
        return member.creature->log().count_of(Manoeuvre::Attack) > 0;
      });
    });
  }

  Film roam(double seconds) {
    Film recording;
    int node = -1;
    for (int tick = 0; tick < seconds * ticks_per_second; ++tick) {
      node = kind_.nav_grid.track(node, creature().feet());
      creature().step({.nav_grid = &kind_.nav_grid, .node = node});
      audit_.look_at(creature(), false);
      recording.push_back(creature().figure());
    }
    return recording;
  }

  Film play(
      double seconds, const std::function<bool()>& is_done = [] { return false; }) {
    Film recording;
    for (int tick = 0; tick < seconds * ticks_per_second && !is_done(); ++tick) {
      squad_->step();
      for (const Squad::Member& member : squad_->members()) {
        audit_.look_at(*member.creature, false);
        for (const Squad::Member* other = squad_->members().data(); other != &member; ++other)
          min_spacing_ = std::min(min_spacing_, distance(member.creature->feet(), other->creature->feet()));
      }
      recording.push_back(creature().figure());
    }
    return recording;
  }

 private:
  static Level with_spawns(SceneBuilder& scene, const std::string& body, const std::vector<Vec3>& spawns) {
    for (const Vec3& spawn : spawns)
      scene.marker(MarkerKind::Spawn, "spawn_" + body, spawn).level().markers.back().body = body;
    return scene.build();
  }

  Level level_;
  Profile profile_;
  Workspace workspace_;
  Population population_;
  SquadContext kind_;
  CreatureAudit audit_;
  std::optional<Squad> squad_;
  double min_spacing_ = infinity;
};

SceneBuilder hall(double depth = 12, double height = 6) { return SceneBuilder().room({0, 0, 0}, {30, height, depth}); }

template <typename Measure>
std::pair<double, double> range_of(const Film& recording, const Measure& measure) {
  const auto [least, most] = std::ranges::minmax_element(recording, {}, measure);
  return {measure(*least), measure(*most)};
}

const Vec3& head_of(const CreatureShape& figure) { return figure.capsules.front(); }
double up_y(const CreatureShape& figure) { return figure.up.y; }
double slope_of(const CreatureShape& figure) { return degrees(std::acos(figure.up.y)); }
const CreatureShape& frame_at(const Film& recording, double x) {
  return *std::ranges::min_element(
      recording, {}, [&](const CreatureShape& f) { return std::abs((f.box ? f.box->centre : head_of(f)).x - x); });
}

TEST(Bat, HoldsItsAltitudeOverTheFloor) {
  Pen pen(hall(12, 8).block({15, 0, 0}, {30, 1.5, 12}), "bat", {{2, 0, 6}});
  const Film recording = pen.go_to({28, 1.5, 6});
  EXPECT_NEAR(head_of(frame_at(recording, 8)).y + 0.25, 2.6, 0.05);
  EXPECT_NEAR(head_of(frame_at(recording, 24)).y + 0.25, 1.5 + 2.6, 0.05);
}

TEST(Bat, BanksBeforeAWallToTheSideThatHasRoom) {
  for (const double z : {0.6, 11.4}) {
    Pen pen(hall(), "bat", {{24, 2.6, z}});
    const Film recording = pen.roam(2);
    EXPECT_GT(pen.count_of(Manoeuvre::Bank), 0);
    EXPECT_EQ(pen.count_of(Manoeuvre::FlipTurn), 0);
    EXPECT_LT(range_of(recording, [](const CreatureShape& f) { return head_of(f).x; }).second, 30 - 0.25 - 0.01);
    EXPECT_GT(std::abs(head_of(recording.back()).z - z), 2);
    // Its back leans into the turn.
    const auto [least, most] = range_of(recording, [&](const CreatureShape& f) { return f.up.z * (z < 6 ? 1 : -1); });
    EXPECT_GT(most, 0.5);
    EXPECT_GT(least, -0.15);
  }
}

TEST(Bat, ADeadEndForcesAFlipTurnAndAnOpenRoomDoesNot) {
  for (const double width : {1.4, 12.0}) {
    Pen pen(hall(width), "bat", {{24, 2.6, width / 2}});
    const Film recording = pen.roam(3);
    EXPECT_EQ(pen.count_of(Manoeuvre::FlipTurn), width < 2 ? 1 : 0);
    EXPECT_EQ(range_of(recording, up_y).first < -0.9, width < 2);
    EXPECT_LT(range_of(recording, [](const CreatureShape& f) { return head_of(f).x; }).second, 30 - 0.25 - 0.01);
  }
}

TEST(Bat, LevelsOutAfterAFlipAndThenAttacks) {
  Pen pen(hall(1.4), "bat", {{27, 2.6, 0.7}});
  const Film recording = pen.chase({21, 0, 0.7});
  EXPECT_EQ(pen.count_of(Manoeuvre::FlipTurn), 1);
  EXPECT_EQ(pen.count_of(Manoeuvre::Attack), 1);
  EXPECT_GT(recording.back().up.y, 0.9);
  EXPECT_LT(head_of(recording.back()).y, 1.8 + 0.5);
}

TEST(Bat, DescendsAndRollsThroughALowGateButNotAHighOne) {
  for (const double height : {1.9, 5.0}) {
    Pen pen(hall().wall_with_door(15, 0.6, 12, 6, 6, 2, height), "bat", {{3, 2.6, 6}});
    const Film recording = pen.go_to({27, 0, 6});
    const CreatureShape& in_gate = frame_at(recording, 15);
    EXPECT_EQ(pen.count_of(Manoeuvre::GateRoll), height < 3 ? 1 : 0);
    EXPECT_NEAR(slope_of(in_gate), height < 3 ? 90 : 0, 5);
    EXPECT_LT(head_of(in_gate).y + 0.5, height - 0.2);
    EXPECT_NEAR(head_of(recording.back()).y + 0.25, 2.6, 0.05);
    // It is down in time, and does not have to stop at the lintel.
    EXPECT_LT(recording.size() * tick_s, 24.0 / 5 + 0.4);
  }
}

TEST(Bat, GoesRoundAWallThatHangsOverAChasm) {
  Pen pen(
      SceneBuilder().block({0, -1, 0}, {8, 0, 12}).block({22, -1, 0}, {30, 0, 12}).block({15, -30, 0}, {15.3, 30, 9}),
      "bat", {{4, 2.6, 3}});
  EXPECT_LT(pen.go_to({26, 0, 3}).size() * tick_s, 7);
}

TEST(Bat, KeepsApartFromItsFlock) {
  Pen pen(hall(), "bat", {{2, 2.6, 4}, {2, 2.6, 5.3}, {2, 2.6, 6.7}, {2, 2.6, 8}});
  pen.chase({26, 0, 6});
  EXPECT_GT(pen.min_spacing(), 0.5);
}

SceneBuilder stairs(double riser, double tread) {
  SceneBuilder scene = hall();
  for (int step = 0; step < 12; ++step) scene.block({10 + step * tread, 0, 0}, {30, (step + 1) * riser, 12});
  return scene;
}

SceneBuilder ramp(double rise) {
  return hall(12, 10).quad({10, 0, 0}, {10, 0, 12}, {20, rise, 12}, {20, rise, 0}).block({20, 0, 0}, {30, rise, 12});
}

TEST(Scorpion, LiesAlongStairsAndTipsOntoThemGradually) {
  for (const double from : {3.0, 25.0}) {
    Pen pen(stairs(0.15, 0.3), "scorpion", {{from, from < 10 ? 0 : 1.8, 6}}, from < 10 ? 0 : pi);
    const Film recording = pen.go_to({28 - from, from < 10 ? 1.8 : 0, 6});
    EXPECT_NEAR(slope_of(frame_at(recording, 11.8)), degrees(std::atan(0.15 / 0.3)), 1);
    EXPECT_EQ(slope_of(frame_at(recording, 6)), 0);
    EXPECT_EQ(slope_of(frame_at(recording, 18)), 0);
    for (std::size_t i = 1; i < recording.size(); ++i)
      EXPECT_LE(std::abs(slope_of(recording[i]) - slope_of(recording[i - 1])), 6.01);
  }
}

TEST(Scorpion, StaysFlatOnARampWhileItTurns) {
  Pen pen(ramp(5), "scorpion", {{15, 2.5, 6}});
  const Vec3 normal = normalized({-5, 10, 0});
  const Film recording = pen.go_to({12, 1, 9});
  EXPECT_LT(recording.back().forward.x, 0);
  for (const CreatureShape& frame : recording) {
    EXPECT_LT(distance(frame.up, normal), 1e-3);
    EXPECT_NEAR(dot(frame.box.value().centre - Vec3{10, 0, 0}, normal), 0.2, 1e-3);
  }
}

TEST(Scorpion, AvoidsOtherScorpions) {
  Pen pen(hall(), "scorpion", {{2, 0, 4}, {2, 0, 6}, {2, 0, 8}, {4, 0, 5}});
  pen.chase({20, 0, 6});
  for (int i = 0; i < 4; ++i) EXPECT_GT(pen.creature(i).log().count_of(Manoeuvre::Attack), 0);
  EXPECT_GT(pen.min_spacing(), 0.9);
}

TEST(Scorpion, StingsOnlyAtCloseRangeAndInSight) {
  Pen pen(hall(), "scorpion", {{2, 0, 6}});
  pen.chase({12, 0, 6});
  EXPECT_EQ(pen.count_of(Manoeuvre::Attack), 1);
  EXPECT_THAT(12 - 0.3 - (pen.creature().feet().x + 0.35), AllOf(Gt(0.4), Lt(0.501)));
  Pen walled(hall().block({3, 0, 0}, {3.05, 6, 12}), "scorpion", {{2.6, 0, 6}});
  walled.chase({3.4, 0, 6}, 1);
  EXPECT_EQ(walled.count_of(Manoeuvre::Attack), 0);
}

TEST(Serpent, MovesInASineWaveAndEachVertebraFollowsTheHead) {
  Pen pen(hall(), "serpent", {{7, 0, 6}});
  const Film recording = pen.go_to({29, 0, 6});
  ASSERT_EQ(recording.back().capsules.size(), 14U);
  int crossings = 0;
  for (std::size_t i = 1; i < recording.size(); ++i)
    crossings += (recording[i].forward.z > 0) != (recording[i - 1].forward.z > 0) ? 1 : 0;
  EXPECT_THAT(crossings, AllOf(Gt(8), Lt(14)));
  const CreatureShape& middle = frame_at(recording, 20);
  const auto [left, right] = std::ranges::minmax(middle.capsules, {}, &Vec3::z);
  EXPECT_GT(right.z - left.z, 0.35);
  for (std::size_t i = 1; i < middle.capsules.size(); ++i) {
    EXPECT_NEAR(distance(middle.capsules[i - 1], middle.capsules[i]), 0.4, 0.01);
    EXPECT_LT(
        range_of(recording, [&](const CreatureShape& f) { return distance(head_of(f), middle.capsules[i]); }).first,
        0.05);
  }
}

SceneBuilder colonnade() {
  SceneBuilder scene = hall();
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 6; ++column) {
      const Vec3 foot{10 + 2.2 * row, 0, 2.2 * column + (row % 2 == 0 ? 0 : 1.1)};
      scene.block(foot, foot + Vec3{0.8, 6, 0.8});
    }
  }
  return scene;
}

TEST(Serpent, WeavesBetweenColumnsTowardsThePlayerAndAwayAgain) {
  Pen pen(colonnade(), "serpent", {{7, 0, 6}});
  EXPECT_LT(pen.chase({26, 0, 6}).size() * tick_s, 6);
  EXPECT_EQ(pen.count_of(Manoeuvre::Attack), 1);
  ASSERT_TRUE(pen.squad().flee(pen.node_at({28, 0, 6}), 24));
  pen.play(7);
  EXPECT_LT(pen.creature().feet().x, 10);
  EXPECT_GT(pen.count_of(Manoeuvre::UTurn), 0);
}

TEST(Serpent, TurnsRoundOnACircleOrBacksOutWhereThereIsNoRoom) {
  for (const double width : {1.2, 3.0}) {
    Pen pen(hall().block({12, 0, 0}, {30, 6, 6 - width / 2}).block({12, 0, 6 + width / 2}, {30, 6, 12}), "serpent",
            {{22, 0, 6}});
    const Film recording = pen.go_to({2, 0, 6});
    EXPECT_EQ(pen.creature().log().longest_reversal.length > 8, width < 2);
    // It never folds onto itself.
    for (const CreatureShape& frame : recording) {
      for (std::size_t i = 3; i < frame.capsules.size(); ++i)
        ASSERT_GT(distance(frame.capsules[i - 3], frame.capsules[i]), 0.7);
    }
  }
}

TEST(Mummy, TurnsNoFasterThanItsRateAndGoesTheWayThatItFaces) {
  Profile profile;
  profile.bodies["mummy"].turn_rate = 90;
  Pen pen(hall(), "mummy", {{15, 0, 6}}, 0, profile);
  const Film recording = pen.go_to({5, 0, 6});
  EXPECT_GT(recording.size() * tick_s, 1 + 9.4 / 5);
  for (std::size_t i = 1; i < recording.size(); ++i) {
    EXPECT_LE(distance(recording[i].forward, recording[i - 1].forward), radians(90) * tick_s + 1e-9);
    EXPECT_LT(length(cross(head_of(recording[i]) - head_of(recording[i - 1]), recording[i].forward)), 1e-6);
  }
}

TEST(Mummy, AGroupFilesThroughADoorWithoutMerging) {
  Pen pen(hall().wall_with_door(15, 0.3, 12, 6, 6, 1.8, 2.5), "mummy",
          {{8, 0, 4}, {8, 0, 8}, {7.6, 0, 5.3}, {7.6, 0, 6.7}});
  pen.chase({25, 0, 6});
  for (int i = 0; i < 4; ++i) EXPECT_GT(pen.creature(i).log().count_of(Manoeuvre::Attack), 0);
  EXPECT_GT(pen.min_spacing(), 0.5);
}

TEST(Mummy, FleesAwayFromThePlayerAndNotPastIt) {
  Pen pen(hall(4), "mummy", {{10, 0, 2}});
  ASSERT_TRUE(pen.squad().flee(pen.node_at({14, 0, 2}), 25));
  pen.play(4);
  EXPECT_LT(pen.creature().feet().x, 3);
}

TEST(Creatures, GoRoundAPitAndDoNotFallIn) {
  for (const char* body : {"mummy", "scorpion", "serpent"}) {
    Pen pen(hall(12, 8).block({0, 0, 0}, {12, 3, 12}).block({18, 0, 0}, {30, 3, 12}).block({12, 0, 10}, {18, 3, 12}),
            body, {{8, 3, 3}});
    pen.go_to({22, 3, 3});
    EXPECT_NEAR(pen.creature().feet().y, 3, 1e-3);
  }
}

// The column is square in its way, where sliding along it would get nowhere.
TEST(ScriptedPlayer, RoundsAColumnOnceWithoutLooping) {
  for_each_seed(4, [](Random& random) {
    const double size = random.uniform(0.3, 2);
    const Placement placement = Placement::random(random);
    const Level level =
        hall().block({15 - size, 0, 6 - size}, {15 + size, 6, 6 + size}).spawn({10, 0, 6}).build(placement);
    const Profile profile;
    Workspace workspace(level, profile, 1);
    const Population population(workspace);
    ScriptedPlayer runner(population.player(), population.player_nav_grid(), population.rooms());
    ASSERT_TRUE(runner.start_at(0));
    runner.head_for(population.player_nav_grid().node_near(placement({20, 0, 6}), 1));
    double winding = 0;
    int ticks = 0;
    for (; ticks < 600 && !runner.has_arrived(); ++ticks) {
      const double before = bearing_of(runner.state().feet - placement({15, 0, 6}));
      winding += std::abs(turn_between(before, bearing_of(runner.step(1).feet - placement({15, 0, 6}))));
    }
    EXPECT_NEAR(winding, pi, 0.2);
    EXPECT_LT(ticks * tick_s * 5, 1.1 * (2 * std::hypot(5 - size, size + 0.3) + 2 * size) + 0.5);
  });
}

}  // namespace
}  // namespace levelproof::test
