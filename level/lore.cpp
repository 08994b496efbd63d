#include "level/lore.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.h"

namespace levelproof {
namespace {

using Json = nlohmann::ordered_json;

constexpr double widest_flag = 4;

Json json_of(const Flag& flag) {
  Json layers = Json::array();
  for (const FlagLayer& layer : flag.layers) {
    Json pieces = Json::array();
    for (const FlagPiece& piece : layer.pieces) {
      Json& points = pieces.emplace_back(Json::array());
      for (const FlagPoint& point : piece) points.push_back({point.x, point.y});
    }
    layers.push_back({{"part", layer.part}, {"colour", hex_colour(layer.rgb)}, {"pieces", pieces}});
  }
  return {{"width", flag.width}, {"layers", layers}};
}

std::uint32_t rgb_of(const std::string& text) {
  if (text.size() != 7 || text[0] != '#' || text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos)
    throw InputError(fmt::format("the colour '{}' is not of the form #rrggbb", text));
  return static_cast<std::uint32_t>(std::stoul(text.substr(1), nullptr, 16));
}

Flag flag_of(const Json& json) {
  Flag flag{json.at("width").get<double>()};
  if (flag.width < 1 / widest_flag || flag.width > widest_flag)
    throw InputError("a flag's width must be from 0.25 to 4");
  for (const Json& layer : json.at("layers")) {
    flag.layers.push_back({layer.value("part", ""), rgb_of(layer.at("colour").get<std::string>()), {}});
    for (const Json& points : layer.at("pieces")) {
      FlagPiece& piece = flag.layers.back().pieces.emplace_back();
      for (const Json& point : points) piece.push_back({point.at(0).get<double>(), point.at(1).get<double>()});
      if (piece.size() < 3) throw InputError("a piece of a flag needs three points or more");
    }
  }
  return flag;
}

Lore lore_of(const Json& json, const Frame& frame) {
  if (json.at("format") != lore_format)
    throw InputError(fmt::format("format must be {}; a higher one needs a newer levelproof", lore_format));
  Lore lore;
  for (const Json& place : json.value("places", Json::array())) {
    const auto [x, y, z] = place.at("position").get<std::array<double, 3>>();
    lore.places.push_back({place.at("name").get<std::string>(), frame.to_level({x, y, z})});
  }
  for (const Json& faction : json.value("factions", Json::array())) {
    lore.factions.push_back({lower_case(faction.at("team").get<std::string>()), faction.at("name").get<std::string>(),
                             flag_of(faction.at("flag"))});
  }
  return lore;
}

}  // namespace

Json write_lore(const Lore& lore, const Frame& frame) {
  Json json{{"format", lore_format}, {"places", Json::array()}, {"factions", Json::array()}};
  for (const NamedPlace& place : lore.places) {
    const Vec3 at = frame.to_file(place.position);
    json["places"].push_back({{"name", place.name}, {"position", {at.x, at.y, at.z}}});
  }
  for (const Faction& faction : lore.factions)
    json["factions"].push_back({{"team", faction.team}, {"name", faction.name}, {"flag", json_of(faction.flag)}});
  return json;
}

std::string lore_text(const Lore& lore) {
  if (lore.places.empty() && lore.factions.empty()) return "";
  return write_lore(lore).dump(-1, ' ', false, Json::error_handler_t::replace);
}

Lore read_lore(const std::string& text, const Frame& frame) {
  return with_error_context(lore_key, [&] {
    try {
      return lore_of(Json::parse(text), frame);
    } catch (const Json::exception& error) {
      const std::string cause = error.what();
      throw InputError(cause.substr(cause.find(']') + 2));
    }
  });
}

}  // namespace levelproof
