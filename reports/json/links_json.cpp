#include "reports/json/links_json.h"

#include "reports/json/json_values.h"

namespace levelproof {
namespace {

constexpr int links_format = 1;

std::string_view link_move_name(LinkMove move) {
  constexpr std::array<std::string_view, 5> names{"jump", "drop", "ride", "climb", "walk"};
  return names.at(static_cast<std::size_t>(move));
}

Json link_json(const NavmeshLink& link, const Frame& frame) {
  Json json{{"start", json_position(frame, link.start)},
            {"end", json_position(frame, link.end)},
            {"move", link_move_name(link.move)},
            {"one_way", !link.move_back},
            {"move_back", link.move_back ? Json(link_move_name(*link.move_back)) : Json()},
            {"via", Json::array()},
            {"team", link.team.empty() ? Json() : Json(link.team)}};
  for (const Vec3& point : link.via) json["via"].push_back(json_position(frame, point));
  return json;
}

}  // namespace

std::string links_json(const Report& report) {
  const NavmeshLinks& found = report.links;
  const auto in_file = [&](double metres) {
    return rounded(distance(position_in_file(report.frame, up(metres)), position_in_file(report.frame, {})), 1e6);
  };
  Json json{{"format", links_format},
            {"radius", in_file(found.radius)},
            {"level", report.level},
            {"navmesh", nullptr},
            {"links", Json::array()}};
  if (found.cell_size > 0) {
    json["navmesh"] = {{"cell_size", in_file(found.cell_size)},
                       {"agent_radius", in_file(found.body.radius)},
                       {"agent_height", in_file(found.body.height)},
                       {"agent_max_climb", in_file(found.body.step)},
                       {"agent_max_slope", found.body.max_slope}};
  }
  for (const NavmeshLink& link : found.links) json["links"].push_back(link_json(link, report.frame));
  return laid_out(json);
}

}  // namespace levelproof
