// Packs the ground and its layers of measurements for report.html. If there are too many squares, it merges them.
#include <fmt/core.h>

#include <tuple>

#include "core/text.h"
#include "reports/page/columns.h"
#include "reports/page/parts.h"

namespace levelproof {
namespace {

constexpr std::size_t max_ground_squares = 200'000;
constexpr std::size_t max_layer_squares = 400'000;  // of all layers together
constexpr double first_merged_size_m = 0.15;
constexpr double same_floor_m = 1.5;

using Squares = std::vector<GroundValue>;

// Which value a merged square shows.
enum class Merge : std::uint8_t { Least, Most };

// Merges the squares that are smaller than `size` into squares of that size, floor by floor.
Squares merged(const Squares& squares, double size, Merge merge) {
  Squares result;
  std::map<std::array<double, 3>, std::size_t> cells;
  for (const GroundValue& square : squares) {
    if (square.size >= size) {
      result.push_back(square);
      continue;
    }
    const Vec3& at = square.centre;
    const std::array cell{std::floor(at.z / size), std::floor(at.x / size),
                          std::round(at.y / std::max(same_floor_m, size / 4))};
    const auto [entry, is_new] = cells.try_emplace(cell, result.size());
    if (is_new)
      result.push_back(
          {{(cell[1] + 0.5) * size, at.y, (cell[0] + 0.5) * size}, static_cast<float>(size), square.value});
    float& value = result[entry->second].value;
    value = merge == Merge::Least ? std::min(value, square.value) : std::max(value, square.value);
  }
  return result;
}

Json json_of(Squares squares, std::size_t most, Merge merge, std::string_view name, Omissions& omissions) {
  double size = 0;
  while (squares.size() > most) {
    size = std::max(2 * size, first_merged_size_m);
    squares = merged(squares, size, merge);
  }
  if (size > 0) omissions.push_back(fmt::format("{} is drawn in coarser squares, of {} m", name, format_number(size)));
  std::ranges::stable_sort(squares, {}, [](const GroundValue& square) {
    return std::tuple(std::round(square.centre.y), square.centre.z, square.centre.x);
  });
  PackedColumn centres(3);
  PackedColumn sizes;
  PackedColumn values;
  for (const GroundValue& square : squares) {
    centres.add(square.centre);
    sizes.add(square.size);
    values.add(square.value);
  }
  return {{"centres", centres.json()}, {"sizes", sizes.json()}, {"values", values.json()}};
}

std::vector<GroundLayer> heat_layers(const Balance& balance) {
  std::vector<GroundLayer> layers;
  const auto add = [&](const char* measure, auto HeatCell::*field) {
    GroundLayer& layer = layers.emplace_back(GroundLayer{.measure = measure});
    for (const HeatCell& cell : balance.cells)
      layer.squares.push_back({cell.centre, static_cast<float>(balance.cell_size), static_cast<float>(cell.*field)});
  };
  add("exposure", &HeatCell::exposure);
  add("cover", &HeatCell::cover_distance);
  if (balance.contests.empty()) return layers;
  add("kills", &HeatCell::kills);
  add("deaths", &HeatCell::deaths);
  add("traffic", &HeatCell::traffic);
  return layers;
}

}  // namespace

Json page_ground(const std::vector<GroundPatch>& patches, Omissions& omissions) {
  Squares squares;
  squares.reserve(patches.size());
  for (const GroundPatch& patch : patches)
    squares.push_back({patch.centre, patch.size, static_cast<float>(patch.state)});
  return json_of(std::move(squares), max_ground_squares, Merge::Least, "the player's ground", omissions);
}

Json page_ground_layers(const Report& report, Omissions& omissions) {
  const std::vector<GroundLayer> heat = report.balance ? heat_layers(*report.balance) : std::vector<GroundLayer>{};
  std::vector<const GroundLayer*> layers;
  for (const std::vector<GroundLayer>* some : {&report.layers.ground, &heat}) {
    for (const GroundLayer& layer : *some) {
      if (layer.measure != "state" && !layer.squares.empty()) layers.push_back(&layer);
    }
  }
  // The part of the budget that small layers do not use goes to the large ones.
  std::vector<std::size_t> counts;
  counts.reserve(layers.size());
  for (const GroundLayer* layer : layers) counts.push_back(layer->squares.size());
  std::ranges::sort(counts);
  std::size_t left = max_layer_squares;
  std::size_t share = left;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    share = left / (counts.size() - i);
    if (counts[i] > share) break;
    left -= counts[i];
  }
  constexpr std::size_t min_share = 100;
  Json json = Json::array();
  for (const GroundLayer* layer : layers) {
    const std::string name =
        "the layer of " + layer->measure + (layer->subject.empty() ? "" : " for " + layer->subject);
    const Merge merge = layer->measure == "light" ? Merge::Least : Merge::Most;
    json.push_back({{"measure", layer->measure},
                    {"subject", layer->subject},
                    {"limit", layer->limit ? Json(*layer->limit) : Json()},
                    {"isWhole", layer->is_whole},
                    {"squares", json_of(layer->squares, std::max(share, min_share), merge, name, omissions)}});
  }
  return json;
}

}  // namespace levelproof
