// Helpers with which the built-in checks build, rank and shorten their lists of results.
#pragma once

#include <fmt/format.h>

#include <cassert>
#include <map>
#include <set>
#include <span>

#include "core/memory_limit.h"
#include "core/point_clusters.h"
#include "core/stop_flag.h"
#include "level/positions.h"
#include "scenarios/check.h"
#include "sim/navigation/space_grid.h"

namespace levelproof {

// The projection of each item, in order.
template <typename Items, typename Projection>
[[nodiscard]] auto mapped(const Items& items, const Projection& projection) {
  std::vector<std::decay_t<decltype(std::invoke(projection, *items.begin()))>> results;
  results.reserve(items.size());
  for (const auto& item : items) results.push_back(std::invoke(projection, item));
  return results;
}

// "a, b, c and 2 more".
[[nodiscard]] inline std::string first_few(std::vector<std::string> texts) {
  const std::size_t count = texts.size();
  texts.resize(std::min<std::size_t>(count, 3));
  return fmt::format("{}{}", fmt::join(texts, ", "),
                     count > texts.size() ? fmt::format(" and {} more", count - texts.size()) : "");
}

// Keeps the first `most` items, and notes it if there were more: "only the 10 {rank} of 12 {what} are listed".
template <typename Item>
void keep_first(std::vector<Item>& items, std::size_t most, std::string_view rank, std::string_view what,
                std::vector<std::string> codes, CheckResult& output) {
  if (items.size() <= most) return;
  output.notes.push_back({NoteKind::Truncated,
                          fmt::format("only the {} {} of {} {} are listed", most, rank, items.size(), what),
                          std::move(codes)});
  items.resize(most);
}

// The same, for items that each become a finding with this code.
template <typename Item>
void keep_first(std::vector<Item>& items, std::size_t most, std::string_view rank, const std::string& code,
                CheckResult& output) {
  keep_first(items, most, rank, code + " findings", {code}, output);
}

// Clusters the items by their `points`, and keeps the largest of each cluster: at most `most`, the largest first.
template <typename Item>
std::vector<Item> worst_of_each_cluster(const std::vector<Item>& items, const std::vector<Vec3>& points, double spacing,
                                        double Item::*size, std::size_t most, const std::string& code,
                                        CheckResult& output) {
  assert(items.size() == points.size());
  std::vector<Item> worst;
  for (const std::vector<int>& cluster : cluster_points(points, spacing))
    worst.push_back(items[std::ranges::max(cluster, {}, [&](int index) { return items[index].*size; })]);
  std::ranges::stable_sort(worst, std::greater(), size);
  keep_first(worst, most, "worst", code, output);
  return worst;
}

// A finding at one copy of an asset, or at one place on it.
struct AssetFinding {
  std::string asset;
  double size;  // in any unit; the largest is the worst
  Finding finding;
};

// Keeps the worst finding of each asset, the worst first, and lets it say where the others are. Its identity is the
// asset, so its fingerprint does not depend on how many copies there are.
[[nodiscard]] inline std::vector<Finding> worst_of_each_asset(std::vector<AssetFinding> all, const Frame& frame) {
  std::ranges::stable_sort(all, std::greater(), &AssetFinding::size);
  std::map<std::string, std::vector<const Finding*>> by_asset;
  for (const AssetFinding& one : all) by_asset[one.asset].push_back(&one.finding);
  std::vector<Finding> worst;
  for (const AssetFinding& one : all) {
    const std::vector<const Finding*>& places = by_asset.at(one.asset);
    if (places.front() != &one.finding) continue;
    Finding& finding = worst.emplace_back(one.finding);
    finding.identity = one.asset;
    if (places.size() == 1) continue;
    std::set<std::string> copies;
    for (const Finding* place : places) copies.insert(place->subject);
    const auto position_of = [&](const Finding* place) { return format_position(frame, place->position); };
    finding.message +=
        fmt::format("; this is the worst of {} places{}, with the others at {}", places.size(),
                    copies.size() == 1 ? "" : fmt::format(" on {} copies of {}", copies.size(), one.asset),
                    first_few(mapped(std::span(places).subspan(1), position_of)));
  }
  return worst;
}

// Whether the doubt stands for all that a stop, or a lack of memory, kept a check from looking at.
[[nodiscard]] inline bool is_from_stop(const Doubt& doubt) {
  return doubt.kind == DoubtKind::Stopped || doubt.kind == DoubtKind::OutOfMemory;
}

// Does the work of a check. If the level is too large for the solver or for the memory, or the run is stopped, it keeps
// the findings so far and adds a doubt.
template <typename Work>
void run_until_cut_short(std::string_view check, CheckResult& output, const Work& work) {
  const auto add_doubt = [&](DoubtKind kind, std::string_view reason) {
    output.why_not_checked.clear();
    output.doubts.push_back({.message = fmt::format("{} was not finished: {}", check, reason), .kind = kind});
  };
  try {
    work();
  } catch (const GridTooLarge& error) {
    add_doubt(DoubtKind::TooLarge, error.what());
  } catch (const Stopped& error) {
    add_doubt(DoubtKind::Stopped, error.what());
  } catch (const std::bad_alloc&) {
    add_doubt(DoubtKind::OutOfMemory, out_of_memory_text().data());
  }
}

}  // namespace levelproof
