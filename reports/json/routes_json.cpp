#include "reports/json/routes_json.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "reports/json/json_values.h"
#include "sim/collision/footing.h"

namespace levelproof {
namespace {

constexpr int routes_format = 1;

std::vector<std::string_view> quoted_buttons(const Trail::Control& control) {
  const Buttons& buttons = control.buttons;
  std::vector<std::string_view> names;
  for (const auto& [is_down, name] : {std::pair{control.jump, R"("jump")"},
                                      {buttons.release_jump, R"("release_jump")"},
                                      {buttons.sprint, R"("sprint")"},
                                      {buttons.dash, R"("dash")"},
                                      {buttons.mantle, R"("mantle")"},
                                      {buttons.glide, R"("glide")"},
                                      {control.fly, R"("fly")"}}) {
    if (is_down) names.emplace_back(name);
  }
  return names;
}

// There may be millions of ticks, so they do not go through a document.
void append_tick(std::string& text, const Frame& frame, int number, const RouteTick& tick) {
  const double parts = frame.scale > 1 ? 1e6 : 1e4;
  const Vec3 feet = position_in_file(frame, tick.feet);
  const Vec3 wished =
      position_in_file(frame, {tick.control.x, tick.control.y, tick.control.z}) - position_in_file(frame, {});
  fmt::format_to(
      std::back_inserter(text),
      FMT_COMPILE(R"({{"time":{},"feet":[{},{},{}],"velocity":[{},{},{}],"buttons":[{}],"on_ground":{}{}}})"),
      rounded(number * tick_s, 1e4), rounded(feet.x, parts), rounded(feet.y, parts), rounded(feet.z, parts),
      rounded(wished.x, parts), rounded(wished.y, parts), rounded(wished.z, parts),
      fmt::join(quoted_buttons(tick.control), ","), tick.is_on_ground, tick.is_cut ? R"(,"cut":true)" : "");
}

void append_route(std::string& text, const Report& report, const ProvenRoute& route) {
  const TargetResult& target = report.targets[route.target];
  Json head{{"target", target.name},
            {"kind", target.kind},
            {"position", json_position(report.frame, target.position)},
            {"begins_as", nullptr},
            {"opens", Json::array()}};
  if (route.begins_as >= 0) head["begins_as"] = {{"route", route.begins_as}, {"ticks", route.shared_ticks}};
  for (const auto& [tick, door] : route.openings) head["opens"].push_back({{"door", door}, {"tick", tick}});
  text += json_text(head, -1);
  text.pop_back();
  text += R"(,"ticks":[)";
  for (int i = 0; i < std::ssize(route.ticks); ++i) {
    text += i == 0 ? "\n" : ",\n";
    append_tick(text, report.frame, route.shared_ticks + i, route.ticks[i]);
  }
  text += "]}";
}

}  // namespace

std::string routes_json(const Report& report) {
  std::string text = fmt::format(R"({{"format":{},"ticks_per_second":{},"level":{},"routes":[)", routes_format,
                                 ticks_per_second, json_text(report.level));
  for (const ProvenRoute& route : report.routes) {
    text += &route == report.routes.data() ? "\n" : ",\n";
    append_route(text, report, route);
  }
  return text + "\n]}\n";
}

}  // namespace levelproof
