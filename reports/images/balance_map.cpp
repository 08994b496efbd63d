#include "reports/images/balance_map.h"

#include <fmt/core.h>

#include "reports/images/map_panel.h"
#include "reports/images/plan_walls.h"
#include "reports/text/terminal.h"

namespace levelproof {
namespace {

constexpr double heat_page_width_px = 1500;
constexpr double heat_axis_px = 50;
constexpr double heat_line_px = 20;
constexpr double heat_caption_px = 56;
constexpr double tallest_heat_panel_px = 700;
constexpr double ramp_width_px = 140;
constexpr double ramp_height_px = 10;
constexpr int ramp_steps = 35;
constexpr std::size_t max_heat_lines = 14;
// A storey is drawn only if it has this share of the ground or of the deaths.
constexpr double min_storey_share = 0.05;
// The colour ramp ends at this quantile, or the few hottest cells, such as a spawn's, would wash out all others.
constexpr double top_quantile = 0.99;
constexpr Font caption_font{14, map_colors::ink, true};
constexpr Font small_font{11, map_colors::ink};
constexpr Color bare{0xDADADA};
constexpr Color wall_color{0x555555};
constexpr double wall_m = 0.7;
constexpr Color choke_color{0xCC2288};
constexpr std::array<Color, 4> side_colors{{{0xD55E00}, {0x0072B2}, {0x009E73}, {0xCC79A7}}};
// From light to dark, so that it reads without its hues.
constexpr std::array<std::array<double, 3>, 4> ramp{{{255, 245, 190}, {120, 198, 160}, {40, 120, 180}, {30, 20, 90}}};

struct Heat {
  const char* title;
  const char* unit;
  double (*value)(const HeatCell&);
  bool is_count;
};

constexpr std::array heats{
    Heat{"Exposure", "% of the ground in range", [](const HeatCell& c) { return 100.0 * c.exposure; }, false},
    Heat{"Distance to cover", "m", [](const HeatCell& c) { return 1.0 * c.cover_distance; }, false},
    Heat{"Traffic", "visits by bots", [](const HeatCell& c) { return 1.0 * c.traffic; }, true},
    Heat{"Kills", "made from here", [](const HeatCell& c) { return 1.0 * c.kills; }, true},
    Heat{"Deaths", "suffered here", [](const HeatCell& c) { return 1.0 * c.deaths; }, true},
};

Color ramp_at(double share) {
  const double along = std::clamp(share, 0.0, 1.0) * (ramp.size() - 1);
  const std::size_t from = std::min(static_cast<std::size_t>(along), ramp.size() - 2);
  std::uint32_t rgb = 0;
  for (std::size_t i = 0; i < 3; ++i)
    rgb = rgb << 8U |
          static_cast<std::uint32_t>(std::lerp(ramp[from][i], ramp[from + 1][i], along - static_cast<double>(from)));
  return {rgb};
}

// A team that is called by a colour must not be drawn in its rival's.
Color color_of_side(const Balance& balance, std::size_t side) {
  const bool is_swapped = balance.sides[0].name == "blue" || balance.sides[1].name == "red";
  return side_colors[(is_swapped && side < 2 ? 1 - side : side) % side_colors.size()];
}

double top_of(const Balance& balance, const Heat& heat) {
  std::vector<double> values;
  for (const HeatCell& cell : balance.cells) {
    if (const double value = heat.value(cell); value > 0 && std::isfinite(value)) values.push_back(value);
  }
  std::ranges::sort(values);
  return values.empty()
             ? 1
             : std::ceil(values[static_cast<std::size_t>(top_quantile * static_cast<double>(values.size()))]);
}

class HeatPanel {
 public:
  HeatPanel(Canvas& canvas, const Report& report, const Storey& storey, const std::vector<WallLine>& walls,
            const PanelLayout& layout)
      : canvas_(canvas), report_(report), balance_(*report.balance), storey_(storey), walls_(walls), layout_(layout) {}

  void draw_heat(const Heat& heat, const std::string& suffix) {
    const double top = top_of(balance_, heat);
    const Pixel start = caption(heat.title + suffix);
    for (int step = 0; step < ramp_steps; ++step) {
      canvas_.fill(Rectangle{start.x + 12 + ramp_width_px * step / ramp_steps, start.y - ramp_height_px,
                             ramp_width_px / ramp_steps, ramp_height_px},
                   ramp_at(1.0 * step / (ramp_steps - 1)));
    }
    canvas_.text(start, "0", small_font);
    canvas_.text({start.x + ramp_width_px + 18, start.y}, fmt::format("{:.0f}+ {}", top, heat.unit), small_font);
    draw_cells([&](const HeatCell& cell) {
      return heat.is_count && heat.value(cell) == 0 ? bare : ramp_at(heat.value(cell) / top);
    });
    draw_spawns();
    draw_axes(canvas_, report_.frame, layout_);
  }

  void draw_overview(const std::string& suffix) {
    canvas_.text(caption("Sides and chokes" + suffix), "spawns and ways to goals; chokes: width, share of routes",
                 small_font);
    draw_cells([](const HeatCell&) { return bare; });
    for (std::size_t side = 0; side < balance_.sides.size(); ++side) {
      for (const SideWay& way : balance_.sides[side].ways) draw_trail(way.trail, color_of_side(balance_, side));
    }
    draw_spawns();
    std::vector<Rectangle> labels;
    for (const Side& side : balance_.sides) {
      if (storey_.holds(side.spawns.front().y)) label(side.spawns.front(), side.name, labels);
      for (const SideWay& way : side.ways) {
        if (way.trail.legs.empty() || !storey_.holds(way.trail.legs.back().points.back().y)) continue;
        draw_target(canvas_, layout_.pixel_of(way.trail.legs.back().points.back()), true);
        label(way.trail.legs.back().points.back(), way.target, labels);
      }
    }
    for (const Choke& choke : balance_.chokes) {
      if (!storey_.holds(choke.position.y)) continue;
      const Vec3 half = choke.across * std::max(choke.width / 2, 3 / layout_.scale);
      canvas_.stroke(std::array{layout_.pixel_of(choke.position - half), layout_.pixel_of(choke.position + half)},
                     choke_color, 4);
      label(choke.position, fmt::format("{:.1f} m, {:.0f}%", choke.width, 100 * choke.traffic), labels);
    }
    draw_axes(canvas_, report_.frame, layout_);
  }

 private:
  // Returns where the line under it starts.
  Pixel caption(const std::string& title) {
    canvas_.clip({0, 0, heat_page_width_px, layout_.area.y});
    canvas_.text({layout_.area.x, layout_.area.y - 28}, title, caption_font);
    return {layout_.area.x, layout_.area.y - 9};
  }

  template <typename ColorOf>
  void draw_cells(const ColorOf& color_of) {
    canvas_.clip(layout_.area);
    const double size = balance_.cell_size * layout_.scale;
    for (const HeatCell& cell : balance_.cells) {
      const Pixel at = layout_.pixel_of(cell.centre);
      if (storey_.holds(cell.centre.y))
        canvas_.fill(Rectangle{at.x - size / 2, at.y - size / 2, size, size}, color_of(cell));
    }
    for (const WallLine& wall : walls_)
      canvas_.stroke(std::array{layout_.pixel_of(wall.from), layout_.pixel_of(wall.to)}, wall_color,
                     std::min(1.0, layout_.scale * wall_m));
  }

  void draw_spawns() {
    for (std::size_t side = 0; side < balance_.sides.size(); ++side) {
      for (const Vec3& spawn : balance_.sides[side].spawns) {
        if (!storey_.holds(spawn.y)) continue;
        canvas_.disc(layout_.pixel_of(spawn), 6, map_colors::paper);
        canvas_.disc(layout_.pixel_of(spawn), 4.5, color_of_side(balance_, side));
      }
    }
  }

  void draw_trail(const Trail& trail, Color color) {
    for (const Trail::Leg& leg : trail.legs) {
      for (std::size_t i = 1; i < leg.points.size(); ++i) {
        if (storey_.holds(leg.points[i].y))
          canvas_.stroke(std::array{layout_.pixel_of(leg.points[i - 1]), layout_.pixel_of(leg.points[i])}, color, 2);
      }
    }
  }

  // A label is left out where it would cover another.
  void label(const Vec3& position, const std::string& text, std::vector<Rectangle>& taken) {
    const Pixel at = layout_.pixel_of(position);
    const double width = canvas_.width_of(text, small_font);
    const Rectangle& area = layout_.area;
    const Rectangle place{std::max(area.x, std::min(at.x + 6, area.x + area.width - width)),
                          std::max(area.y, at.y - 18), width, 13};
    if (std::ranges::any_of(taken, [&](const Rectangle& other) { return other.overlaps(place); })) return;
    taken.push_back(place);
    canvas_.text({place.x, place.y + 11}, text, small_font);
  }

  Canvas& canvas_;
  const Report& report_;
  const Balance& balance_;
  const Storey& storey_;
  const std::vector<WallLine>& walls_;
  PanelLayout layout_;
};

std::vector<Storey> storeys_of(const Balance& balance) {
  Report ground;
  for (const HeatCell& cell : balance.cells)
    ground.ground.push_back({cell.centre, static_cast<float>(balance.cell_size), GroundState::Reached});
  std::vector<Storey> storeys = find_storeys(ground);
  const auto share_in = [&](const Storey& storey, const auto& weight_of) {
    std::array<double, 2> sums{};
    for (const HeatCell& cell : balance.cells) sums[storey.holds(cell.centre.y) ? 1 : 0] += weight_of(cell);
    return sums[1] / std::max(1.0, sums[0] + sums[1]);
  };
  std::erase_if(storeys, [&](const Storey& storey) {
    return std::max(share_in(storey, [](const HeatCell&) { return 1; }),
                    share_in(storey, [](const HeatCell& cell) { return cell.deaths; })) < min_storey_share;
  });
  return storeys;
}

std::vector<WallLine> walls_of(const Level& level, const Balance& balance, const Storey& storey) {
  PlanWalls walls;
  const auto across = static_cast<int>(std::ceil(balance.cell_size / PlanWalls::widest_spacing_m));
  const auto offset = [&](int index) { return ((index + 0.5) / across - 0.5) * balance.cell_size; };
  for (const HeatCell& cell : balance.cells) {
    for (int i = 0; storey.holds(cell.centre.y) && i < across * across; ++i)
      walls.note_ground(cell.centre + Vec3{offset(i % across), 0, offset(i / across)}, true);
  }
  return walls.lines_of(level);
}

}  // namespace

std::string balance_png(const Level& level, const Report& report) {
  const Balance& balance = *report.balance;
  Box view;
  for (const HeatCell& cell : balance.cells) view.add(cell.centre);
  view = view.grown(balance.cell_size);
  const std::vector<Storey> storeys = storeys_of(balance);
  std::vector<std::string> lines = balance_lines(balance);
  lines.resize(std::min(lines.size(), max_heat_lines));

  const std::size_t columns = view.size().x > 1.5 * view.size().z ? 2 : 3;
  const std::size_t panels = heats.size() + 1;
  const double column_px = (heat_page_width_px - margin_px) / static_cast<double>(columns);
  const double scale =
      std::min((column_px - heat_axis_px - margin_px) / view.size().x, tallest_heat_panel_px / view.size().z);
  const double row_px = heat_caption_px + view.size().z * scale + margin_px;
  const double top_px = 2 * margin_px + static_cast<double>(lines.size() + 1) * heat_line_px;
  const std::size_t rows = storeys.size() * panels / columns;

  Canvas canvas(static_cast<int>(heat_page_width_px),
                static_cast<int>(top_px + static_cast<double>(rows) * row_px + margin_px));
  canvas.text({margin_px, 36}, std::filesystem::path(report.level).filename().string() + ": balance",
              {20, map_colors::ink, true});
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const double y = 2 * margin_px + static_cast<double>(i + 1) * heat_line_px;
    if (balance.has_teams && i < balance.sides.size())
      canvas.disc({margin_px + 5, y - 5}, 5, color_of_side(balance, i));
    canvas.text({margin_px + 16, y}, lines[i], body_font);
  }
  std::vector<WallLine> walls;
  for (std::size_t i = 0; i < storeys.size() * panels; ++i) {
    const std::size_t row = i / columns;
    const Rectangle area{margin_px + heat_axis_px + static_cast<double>(i % columns) * column_px,
                         top_px + static_cast<double>(row) * row_px + heat_caption_px, view.size().x * scale,
                         view.size().z * scale};
    if (i % panels == 0) walls = walls_of(level, balance, storeys[i / panels]);
    HeatPanel panel(canvas, report, storeys[i / panels], walls, {area, view, scale});
    const std::string suffix = storeys.size() > 1 ? fmt::format(", storey {}", i / panels + 1) : "";
    if (i % panels == 0) {
      panel.draw_overview(suffix);
    } else {
      panel.draw_heat(heats[i % panels - 1], suffix);
    }
  }
  return canvas.to_png();
}

}  // namespace levelproof
