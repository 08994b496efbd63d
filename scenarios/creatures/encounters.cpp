#include "scenarios/creatures/encounters.h"

#include "agents/creatures/scripted_player.h"
#include "core/random.h"
#include "metrics/findings/motion.h"
#include "scenarios/creatures/encounter_clock.h"

namespace levelproof {
namespace {

constexpr int chases_per_troop = 3;
constexpr double chase_range_m = 28;
constexpr double stroll_m = 14;
// The player is exploring. At full speed, nothing that is as fast as it would ever catch up.
constexpr double player_pace = 0.5;
constexpr double patrol_range_m = 24;
constexpr std::size_t patrol_stops = 3;
constexpr double least_patrol_leg_m = 4;
constexpr double threat_range_m = 7;
constexpr double retreat_range_m = 18;
// A way over a square lattice is at most this much longer than the straight line.
constexpr double lattice_detour = 1.083;
// A flip turn takes half a second.
constexpr int ticks_per_frame = 3;

// Where both the creature and the player can be.
struct Meeting {
  int spot;
  int players_spot;
};

// Keeps what a troop and the player do in one sortie.
class Chronicle {
 public:
  Chronicle(const Troop& troop, const std::vector<Start>& starts, const std::string& body)
      : troop_(troop), digests_(starts.size()) {
    for (std::size_t i = 0; i < starts.size(); ++i)
      film_.tracks.push_back(creature_track(starts[i].name, body, *troop.members()[i].creature));
    add_frames();
  }

  void tick(const BodyState& player) {
    for (std::size_t i = 0; i < digests_.size(); ++i) {
      if (!troop_.members()[i].is_in_play) continue;
      digests_[i].add(troop_.members()[i].creature->feet());
      digests_[i].add(player.feet);
    }
    if (++ticks_ % ticks_per_frame == 0) add_frames();
  }

  // The player stays where its states end.
  void finish(const Body& of_player, std::vector<BodyState> player, std::span<SortieResult> results) {
    if (ticks_ % ticks_per_frame != 0) add_frames();
    if (!player.empty()) {
      player.resize(ticks_ + 1, BodyState(player.back()));
      film_.tracks.push_back(player_track(of_player, player, {0, ticks_, ticks_per_frame}));
    }
    const auto film = std::make_shared<const Recording>(std::move(film_));
    for (int i = 0; i < std::ssize(results); ++i) {
      results[i].motion_hash = digests_[i].value();
      results[i].film = film;
      results[i].member = i;
    }
  }

 private:
  void add_frames() {
    for (std::size_t i = 0; i < digests_.size(); ++i)
      film_.tracks[i].frames.push_back(keyframe_of(*troop_.members()[i].creature));
  }

  const Troop& troop_;
  std::vector<Digest> digests_;
  Recording film_{.kind = "sortie", .interval = ticks_per_frame * tick_s};
  int ticks_ = 0;
};

class Sorties {
 public:
  Sorties(const Stage& stage, const Species& species, const std::vector<Start>& starts, const Watcher& watcher)
      : stage_(stage),
        species_(species),
        starts_(starts),
        watcher_(watcher),
        kind_(stage.kind_of(species)),
        chart_(kind_.chart),
        body_(kind_.habitat.body),
        random_(Random::from_text(starts.front().name, species.name)),
        runner_(stage.player(), stage.player_chart(), stage.rooms()) {
    from_homes_.reserve(starts.size());
    for (const Start& start : starts) {
      from_homes_.emplace_back(chart_, ChartField::Style::Shortest);
      if (const int spot = chart_.track(-1, start.feet); spot >= 0) from_homes_.back().aim_at(spot);
    }
  }

  std::vector<SortieResult> run() {
    const std::vector<Meeting> meetings = meetings_near_home();
    for (int i = 0; i < (meetings.empty() ? 0 : chases_per_troop); ++i) chase(meetings);
    if (meetings.empty()) {
      for (const Start& start : starts_)
        results_.push_back({{.spawn = start.name, .body = species_.name, .start = start.feet, .end = start.feet}});
    }
    patrol();
    if (!meetings.empty()) retreat(meetings);
    return std::move(results_);
  }

 private:
  [[nodiscard]] ChartField& from_home() { return from_homes_.front(); }

  // Nearest first. If there are none in range, it looks further.
  [[nodiscard]] std::vector<Meeting> meetings_near_home() {
    const Chart& players = stage_.player_chart();
    std::vector<Meeting> meetings;
    for (const double range : {chase_range_m, 4 * chase_range_m, infinity}) {
      for (const int spot : from_home().spots_within(range)) {
        const Vec3 floor = horizontal(chart_[spot].feet) + up(chart_[spot].free.low);
        const int players_spot = players.spot_near(floor, players.pitch() * 0.75);
        if (players_spot >= 0 && std::abs(players[players_spot].feet.y - floor.y) < body_.step + players.pitch() &&
            sees_marker(kind_.habitat.world, kind_.habitat.doors, floor + up(height_of(body_) / 2),
                        players[players_spot].feet + up(height_of(body_) / 2)))
          meetings.push_back({spot, players_spot});
      }
      if (!meetings.empty()) break;
    }
    return meetings;
  }

  [[nodiscard]] Troop muster(const std::function<double(const Start&)>& heading_of_start) const {
    std::vector<std::unique_ptr<Creature>> creatures;
    for (const Start& start : starts_) {
      creatures.push_back(spawn_creature(kind_.habitat, start.position, heading_of_start(start)));
      // The stage has stood it there with this heading.
      if (!creatures.back()) creatures.back() = spawn_creature(kind_.habitat, start.position, 0);
    }
    return {kind_, std::move(creatures)};
  }

  [[nodiscard]] Troop muster_at_random() {
    return muster([&](const Start&) { return random_.uniform(0, 2 * std::numbers::pi); });
  }

  // The player's states until it has got there, or has had long enough.
  [[nodiscard]] std::vector<BodyState> stroll(int from, int to) {
    if (!runner_.start_at(from)) return {};
    runner_.head_for(to);
    std::vector<BodyState> states{runner_.state()};
    const double most_ticks = 2 * stroll_m / (player_pace * stage_.player().body.speed) * ticks_per_second;
    while (!runner_.has_arrived() && static_cast<double>(states.size()) < most_ticks)
      states.push_back(runner_.step(player_pace));
    states.push_back(standing_at(states.back().feet, states.back().ground));
    return states;
  }

  // The soonest that the member could get within reach of the player, if it knew the player's way. Infinite if the
  // player ends out of its reach.
  [[nodiscard]] double soonest_meeting(int member, const std::vector<BodyState>& player) {
    const double reach = outer_radius_of(body_) + body_.reach + stage_.player().body.radius;
    const auto time_to = [&](const Vec3& feet) {
      const double way = from_homes_[member].cost_from(chart_.spot_near(feet, chart_.pitch() * 0.75));
      return std::max(0.0, std::max(way / lattice_detour, horizontal_distance(starts_[member].feet, feet)) - reach) /
             body_.speed;
    };
    const double to_end = time_to(player.back().feet);
    for (std::size_t tick = 0; tick < player.size() && std::isfinite(to_end); tick += 2) {
      if (time_to(player[tick].feet) <= static_cast<double>(tick) * tick_s) return static_cast<double>(tick) * tick_s;
    }
    return to_end;
  }

  // Steps the troop until each member is done or has failed. `steer` gives it its orders, and says who is done.
  template <typename Steer, typename IsDone>
  void play(Tactic tactic, Troop& troop, const std::vector<BodyState>& player, const std::vector<double>& shortest,
            const Steer& steer, const IsDone& is_done) {
    std::vector<SortieClock> clocks;
    clocks.reserve(starts_.size());
    for (std::size_t i = 0; i < starts_.size(); ++i) {
      const Sortie sortie{starts_[i].name, species_.name, tactic, std::isfinite(shortest[i])};
      clocks.emplace_back(kind_.habitat, *troop.members()[i].creature, sortie, shortest[i]);
    }
    Chronicle chronicle(troop, starts_, species_.name);
    for (std::size_t tick = 0; !std::ranges::all_of(clocks, &SortieClock::has_stopped); ++tick) {
      const BodyState state = player.empty() ? BodyState{} : player[std::min(tick, player.size() - 1)];
      steer(state);
      troop.step();
      chronicle.tick(state);
      if (watcher_) watcher_(state, troop, static_cast<int>(tick));
      for (int i = 0; i < std::ssize(clocks); ++i) {
        if (!clocks[i].has_stopped()) clocks[i].tick(is_done(troop.members()[i]));
        if (clocks[i].has_stopped()) troop.withdraw(i);
      }
    }
    for (const SortieClock& clock : clocks) results_.push_back(clock.result());
    results_.back().spots_searched = troop.spots_searched();
    chronicle.finish(stage_.player().body, player, std::span(results_).last(clocks.size()));
  }

  // The player starts well away, and strolls to another place, which may be nearer or further.
  void chase(const std::vector<Meeting>& meetings) {
    const Chart& players = stage_.player_chart();
    const auto count = static_cast<int>(meetings.size());
    const int from = meetings[count - 1 - random_.below((count + 1) / 2)].players_spot;
    std::vector<int> ends;
    for (int i = count / 8; i < count; ++i) {
      const Spot& end = players[meetings[i].players_spot];
      if (end.part == players[from].part && distance(end.feet, players[from].feet) < stroll_m)
        ends.push_back(meetings[i].players_spot);
    }
    const std::vector<BodyState> player = stroll(from, random_.pick(ends));
    if (player.empty()) return;
    std::vector<double> shortest(starts_.size());
    for (int i = 0; i < std::ssize(starts_); ++i) shortest[i] = soonest_meeting(i, player);
    Troop troop = muster_at_random();
    play(
        Tactic::Chase, troop, player, shortest,
        [&](const BodyState& state) { troop.chase(state, stage_.player().body); },
        [](const Troop::Member& member) { return member.creature->log().count_of(Manoeuvre::Attack) > 0; });
  }

  [[nodiscard]] bool is_at(const Troop::Member& member, const Vec3& place) const {
    const Vec3 feet = member.creature->feet();
    const double range = 2 * outer_radius_of(body_) + body_.reach;
    return horizontal_distance(feet, place) < range && std::abs(feet.y - place.y) < range + 1;
  }

  // The roomiest spot of each of the nearest rooms, and then home. Where rooms are few, any that are far enough apart.
  [[nodiscard]] std::vector<int> patrol_round() {
    std::vector<int> spots = from_home().spots_within(patrol_range_m);
    if (spots.empty()) return {};
    std::erase_if(spots, [&](int spot) { return chart_.is_nook(spot); });
    std::ranges::reverse(spots);
    std::ranges::stable_sort(spots, std::greater(), [&](int spot) { return chart_[spot].clearance; });
    std::vector<int> stops{from_home().goal()};
    for (const bool needs_own_room : {true, false}) {
      for (auto spot = spots.begin(); spot != spots.end() && stops.size() <= patrol_stops; ++spot) {
        const auto is_like = [&](int stop) {
          return (needs_own_room && chart_[stop].room == chart_[*spot].room) ||
                 distance(chart_[stop].feet, chart_[*spot].feet) < least_patrol_leg_m + 2 * outer_radius_of(body_);
        };
        if (std::ranges::none_of(stops, is_like)) stops.push_back(*spot);
      }
    }
    std::ranges::reverse(stops);
    return stops;
  }

  void patrol() {
    const std::vector<int> stops = patrol_round();
    if (stops.size() < 2) return;
    ChartField leg(chart_, ChartField::Style::Shortest);
    double way = 0;
    for (std::size_t i = 0; i < stops.size(); ++i) {
      leg.aim_at(stops[i]);
      way += leg.cost_from(stops[(i + stops.size() - 1) % stops.size()]);
    }
    Troop troop = muster_at_random();
    std::size_t next = 0;
    troop.head_for(stops.front());
    const auto is_there = [&](const Troop::Member& member) { return is_at(member, troop.destination()); };
    const auto steer = [&](const BodyState&) {
      if (next + 1 < stops.size() && std::ranges::any_of(troop.members(), is_there)) troop.head_for(stops[++next]);
    };
    play(Tactic::Patrol, troop, {}, std::vector(starts_.size(), way / lattice_detour / body_.speed), steer,
         [&](const Troop::Member& member) { return next + 1 == stops.size() && is_there(member); });
  }

  // It faces the player, who comes at it, so it has to turn round.
  void retreat(const std::vector<Meeting>& meetings) {
    const auto beyond = std::ranges::find_if(
        meetings, [&](const Meeting& meeting) { return from_home().cost_from(meeting.spot) > threat_range_m; });
    const int count = std::max(1, static_cast<int>(beyond - meetings.begin()));
    const Meeting& threat = meetings[count - 1 - random_.below((count + 3) / 4)];
    const Chart& players = stage_.player_chart();
    const bool can_come = players[meetings.front().players_spot].part == players[threat.players_spot].part;
    const std::vector<BodyState> player =
        stroll(threat.players_spot, can_come ? meetings.front().players_spot : threat.players_spot);
    Troop troop = muster([&](const Start& start) { return bearing_of(chart_[threat.spot].feet - start.feet); });
    if (player.empty() || !troop.flee(threat.spot, retreat_range_m)) return;
    const int refuge = chart_.track(-1, troop.destination());
    std::vector<double> shortest;
    shortest.reserve(starts_.size());
    for (ChartField& field : from_homes_) shortest.push_back(field.cost_from(refuge) / lattice_detour / body_.speed);
    play(
        Tactic::Retreat, troop, player, shortest, [](const BodyState&) {},
        [&](const Troop::Member& member) { return is_at(member, troop.destination()); });
  }

  const Stage& stage_;
  const Species& species_;
  const std::vector<Start>& starts_;
  const Watcher& watcher_;
  Kind kind_;
  const Chart& chart_;
  const Body& body_;
  Random random_;
  Runner runner_;
  std::vector<ChartField> from_homes_;
  std::vector<SortieResult> results_;
};

}  // namespace

std::vector<SortieResult> run_sorties(const Stage& stage, const Species& species, const std::vector<Start>& starts,
                                      const Watcher& watcher) {
  return Sorties(stage, species, starts, watcher).run();
}

}  // namespace levelproof
