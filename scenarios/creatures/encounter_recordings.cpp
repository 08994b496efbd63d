#include "scenarios/creatures/encounter_recordings.h"

#include <fmt/core.h>

#include <tuple>

#include "metrics/findings/motion.h"

namespace levelproof {
namespace {

constexpr double longest_sortie_s = 30;
constexpr double long_enough_s = 8;
constexpr std::size_t most_tracks = 12;
constexpr double lead_in_s = 5;
constexpr double lead_out_s = 5;
// A creature that is stuck has got there when it first comes this near.
constexpr double arrival_m = 0.25;

auto interest_of(const SortieResult& result) {
  const Sortie& sortie = result.sortie;
  const auto manoeuvres = std::ranges::count_if(result.log.manoeuvres, [](int count) { return count > 0; });
  return std::tuple{sortie.is_done && sortie.time <= longest_sortie_s, result.log.count_of(Manoeuvre::FlipTurn) > 0,
                    std::min(sortie.time, long_enough_s), manoeuvres};
}

bool has_player(const Recording& film) { return film.tracks.back().body == player_body; }

}  // namespace

const SortieResult* most_telling(const std::vector<SortieResult>& results) {
  const SortieResult* best = nullptr;
  for (const SortieResult& result : results) {
    if (!result.film || result.ticks == 0 || !has_player(*result.film)) continue;
    if (best == nullptr || interest_of(result) > interest_of(*best)) best = &result;
  }
  return best;
}

void record_sortie(const SortieResult& result, Report& report) {
  const Sortie& sortie = result.sortie;
  const Recording& film = *result.film;
  Recording recording{fmt::format("{}: a {} from {}", sortie.body, name_of(sortie.tactic), sortie.spawn), film.kind,
                      film.interval};
  const auto last = static_cast<int>(longest_sortie_s / film.interval);
  for (int i = 0; i < std::ssize(film.tracks); ++i) {
    if (recording.tracks.size() < most_tracks || i == result.member || film.tracks[i].body == player_body)
      recording.tracks.push_back(part_of(film.tracks[i], 0, last));
  }
  report.recordings.push_back(std::move(recording));
}

void record_mishap(const SortieResult& result, Finding& finding, Report& report) {
  const Recording& film = *result.film;
  const std::vector<Keyframe>& frames = film.tracks[result.member].frames;
  const auto gap = [&](const Keyframe& frame) { return distance(frame.position, finding.position); };
  const double least_gap = gap(*std::ranges::min_element(frames, {}, gap));
  const auto arrival = static_cast<int>(
      std::ranges::find_if(frames, [&](const Keyframe& frame) { return gap(frame) <= least_gap + arrival_m; }) -
      frames.begin());
  const int first = std::max(0, arrival - static_cast<int>(lead_in_s / film.interval));
  const int last = arrival + static_cast<int>(lead_out_s / film.interval);
  Recording recording{recording_name(finding, report.frame),
                      film.kind,
                      film.interval,
                      {part_of(film.tracks[result.member], first, last)}};
  if (has_player(film)) recording.tracks.push_back(part_of(film.tracks.back(), first, last));
  finding.recording = static_cast<int>(report.recordings.size());
  finding.moment = (arrival - first) * film.interval;
  report.recordings.push_back(std::move(recording));
}

}  // namespace levelproof
