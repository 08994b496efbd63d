#include "reports/json/balance_json.h"

#include "reports/json/finding_json.h"

namespace levelproof {
namespace {

constexpr double fine_parts = 1e6;

Json or_null(const std::optional<double>& value, double parts = 1e3) {
  return value && std::isfinite(*value) ? Json(rounded(*value, parts)) : Json();
}

Json json_of(const Side& side, const Frame& frame) {
  Json spawns = Json::array();
  for (const Vec3& spawn : side.spawns) spawns.push_back(json_position(frame, spawn));
  Json paths = Json::array();
  for (const SideWay& path : side.ways) {
    paths.push_back({{"target", path.target},
                     {"kind", path.kind},
                     {"value", rounded(path.value)},
                     {"length", or_null(path.length)},
                     {"safety", rounded(path.safety)}});
    add_trail(paths.back(), path.trail, frame);
  }
  return {{"name", side.name},
          {"spawns", spawns},
          {"safe_area_m2", rounded(side.safe_area)},
          {"resource_safety", rounded(side.resource_safety)},
          {"cover_share", rounded(side.cover_share)},
          {"ways", paths}};
}

Json json_of(const Contest& contest, const std::vector<Side>& sides) {
  Json shares = Json::array();
  for (std::size_t side = 0; side < contest.shares.size(); ++side) {
    const WinShare& share = contest.shares[side];
    shares.push_back({{"side", sides[side].name},
                      {"wins", share.wins},
                      {"decided", share.decided},
                      {"share", share.decided > 0 ? Json(rounded(share.share)) : Json()},
                      {"interval", {rounded(share.low), rounded(share.high)}}});
  }
  return {{"mode", contest.mode},
          {"matches", contest.matches},
          {"draws", contest.draws},
          {"shares", shares},
          {"even_share", rounded(contest.even_share)},
          {"detectable_share", or_null(contest.detectable_share)},
          {"first_contact_s", or_null(contest.first_contact)},
          {"fight_time_s", rounded(contest.fight_time)},
          {"duration_s", rounded(contest.duration)}};
}

// As columns, which are far shorter than rows.
Json heat_of(const Balance& balance, const Frame& frame) {
  const auto column = [&](const auto& value_of) {
    Json values = Json::array();
    for (const HeatCell& cell : balance.cells) values.push_back(value_of(cell));
    return values;
  };
  return {{"cell_size", rounded(balance.cell_size)},
          {"position", column([&](const HeatCell& cell) { return json_position(frame, cell.centre); })},
          {"cover_distance", column([](const HeatCell& cell) { return or_null(cell.cover_distance, 10); })},
          {"exposure", column([](const HeatCell& cell) { return rounded(cell.exposure); })},
          {"kills", column([](const HeatCell& cell) { return cell.kills; })},
          {"deaths", column([](const HeatCell& cell) { return cell.deaths; })},
          {"traffic", column([](const HeatCell& cell) { return cell.traffic; })}};
}

}  // namespace

Json balance_json(const Balance& balance, const Frame& frame) {
  Json json{{"has_teams", balance.has_teams},
            {"sides", Json::array()},
            {"contests", Json::array()},
            {"chokes", Json::array()},
            {"heat", heat_of(balance, frame)}};
  for (const Side& side : balance.sides) json["sides"].push_back(json_of(side, frame));
  for (const Contest& contest : balance.contests) json["contests"].push_back(json_of(contest, balance.sides));
  for (const Choke& choke : balance.chokes) {
    json["chokes"].push_back({{"position", json_position(frame, choke.position)},
                              {"across", json_point(normalized(frame.to_file(choke.across)), 1e3)},
                              {"width", rounded(choke.width)},
                              {"traffic", rounded(choke.traffic)}});
  }
  return json;
}

Json viewpoint_json(const Vantage& viewpoint, const Frame& frame) {
  const Json position = json_point(frame.to_file(viewpoint.position), fine_parts);
  return {{"x", position[0]},
          {"y", position[1]},
          {"z", position[2]},
          {"connectivity", viewpoint.connectivity},
          {"mean_depth", or_null(viewpoint.mean_depth, fine_parts * 1e3)},
          {"integration", or_null(viewpoint.integration, fine_parts)},
          {"isovist_area", rounded(viewpoint.isovist_area)},
          {"compactness", rounded(viewpoint.compactness)},
          {"longest_sightline", rounded(viewpoint.longest_sightline)},
          {"exposure", rounded(viewpoint.exposure)},
          {"crouched_exposure", rounded(viewpoint.crouched_exposure)},
          {"cover", viewpoint.cover},
          {"high_cover", viewpoint.high_cover}};
}

}  // namespace levelproof
