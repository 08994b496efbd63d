#include "reports/images/room_map.h"

#include <fmt/core.h>

#include "core/polygon_2d.h"
#include "level/mesh/polygon.h"
#include "level/rooms/build_graph.h"
#include "reports/images/map_panel.h"
#include "reports/text/inspection.h"

namespace levelproof {
namespace {

constexpr double room_header_px = 110;
constexpr double tallest_room_panel_px = 1100;
constexpr double min_panel_px = 200;
constexpr double room_view_margin_m = 2;
constexpr std::size_t max_room_layers = 6;
constexpr double min_room_overlap_m2 = 4;
constexpr double storey_m = 5;
constexpr double room_wall_cut_m = 1;
constexpr double steepest_room_floor_normal_y = 0.5;
constexpr double shortest_line_m = 0.5;
constexpr Font room_label_font{11, map_colors::ink};
constexpr Color passage_color{0xBBBBBB, 1.3};
constexpr std::array<Color, 4> room_colors{{{0x56B4E9, 1.4}, {0xF0E442, 1.4}, {0x009E73, 1.6}, {0xCC79A7, 1.5}}};

using Layer = std::vector<int>;

double floor_of(const Room& room) { return room.floor.height_at(room.box.centre); }

bool lie_over_each_other(const Room& a, const Room& b) {
  if (!a.bounds.grown({0, infinity, 0}).overlaps(b.bounds)) return false;
  const Box shared = a.bounds.grown({0, infinity, 0}).clipped_to(b.bounds);
  constexpr int samples = 20;
  int count = 0;
  for (int i = 0; i < samples * samples; ++i) {
    const int row = i / samples;
    const Vec3 point =
        shared.min + Vec3{shared.size().x * (i % samples + 0.5), 0, shared.size().z * (row + 0.5)} / samples;
    const bool is_in_both = encloses(a.outline, point) && encloses(b.outline, point);
    count += is_in_both && std::abs(floor_height(a, point) - floor_height(b, point)) > room_wall_cut_m ? 1 : 0;
  }
  return count * shared.size().x * shared.size().z / square(samples) > min_room_overlap_m2;
}

// From the bottom up, storey by storey. Where a room lies over an earlier one, the cut goes at the widest gap between
// their floors.
std::vector<Layer> layers_of(const RoomGraph& graph) {
  std::vector<Layer> layers(1);
  Layer rooms;
  for (int room = 0; room < std::ssize(graph.rooms); ++room) rooms.push_back(room);
  const auto height = [&](int room) { return floor_of(graph.rooms[room]); };
  std::ranges::stable_sort(rooms, {}, height);
  for (const int room : rooms) {
    Layer& layer = layers.back();
    const auto under = std::find_if(layer.rbegin(), layer.rend(), [&](int other) {
      return lie_over_each_other(graph.rooms[other], graph.rooms[room]);
    });
    const auto is_chamber = [&](int other) { return graph.rooms[other].kind == RoomKind::Chamber; };
    const auto below = std::find_if(layer.rbegin(), layer.rend(), is_chamber);
    const bool is_a_storey_up = is_chamber(room) && below != layer.rend() && height(room) - height(*below) > storey_m;
    const auto first = is_a_storey_up ? std::ssize(layer) : layer.rend() - under;
    layer.push_back(room);
    if (first == 0 || layers.size() == max_room_layers) continue;
    auto cut = layer.begin() + first;
    for (auto at = cut; at != layer.end(); ++at)
      cut = height(*at) - height(*(at - 1)) > height(*cut) - height(*(cut - 1)) ? at : cut;
    Layer upper(cut, layer.end());
    layer.erase(cut, layer.end());
    layers.push_back(std::move(upper));
  }
  return layers;
}

// Chambers that meet get different colours, as far as there are enough.
std::vector<Color> colors_of(const RoomGraph& graph) {
  std::vector<int> choices;
  std::vector<Color> colors;
  for (const Room& room : graph.rooms) {
    std::array<int, room_colors.size()> uses{};
    for (const int portal : room.portals) {
      for (const int other : graph.portals[portal].rooms) {
        if (other < std::ssize(choices) && choices[other] >= 0) uses.at(choices[other]) += 2;
      }
    }
    --uses.at(choices.size() % uses.size());
    choices.push_back(room.kind == RoomKind::Chamber ? static_cast<int>(std::ranges::min_element(uses) - uses.begin())
                                                     : -1);
    colors.push_back(choices.back() < 0 ? passage_color : room_colors.at(choices.back()));
  }
  return colors;
}

class RoomPanel {
 public:
  RoomPanel(Canvas& canvas, const Level& level, const RoomGraph& graph, const PanelLayout& layout)
      : canvas_(canvas), level_(level), graph_(graph), layout_(layout) {}

  void draw(Layer layer, const std::vector<Color>& colors) {
    canvas_.clip(layout_.area);
    // A room can lie in the middle of another.
    std::ranges::stable_sort(layer, std::greater(),
                             [&](int room) { return signed_area_xz(graph_.rooms[room].outline); });
    for (const int index : layer) {
      std::vector<Pixel> outline;
      for (const Vec3& corner : graph_.rooms[index].outline) outline.push_back(layout_.pixel_of(corner));
      if (outline.empty()) continue;
      canvas_.fill(outline, colors[index]);
      outline.push_back(outline.front());
      canvas_.stroke(outline, {colors[index].rgb, 0.8}, 1);
    }
    draw_solids(layer);
    for (const int room : layer) draw_fittings(graph_.rooms[room]);
    for (const int room : layer) draw_name(graph_.rooms[room]);
    draw_axes(canvas_, level_.frame, layout_);
  }

 private:
  // The level's own triangles, cut a metre above the floor of each room that they stand in or beside.
  void draw_solids(const Layer& layer) {
    for (const Mesh& mesh : level_.meshes) {
      if (!mesh.surface.stops_bodies || mesh.door >= 0) continue;
      const Box bounds = bounds_of(mesh.shape).grown(shortest_line_m);
      for (const int room : layer) {
        if (!bounds.overlaps(graph_.rooms[room].bounds)) continue;
        for (const auto& [a, b, c] : mesh.shape.triangles)
          draw_cut({mesh.shape.vertices[a], mesh.shape.vertices[b], mesh.shape.vertices[c]}, graph_.rooms[room]);
      }
    }
  }

  void draw_cut(const std::array<Vec3, 3>& corners, const Room& room) {
    const Vec3 middle = mean_of(corners);
    const Vec3 inside = encloses(room.outline, middle) ? middle : nearest_on_outline(room.outline, middle);
    if (std::abs(normalized(area_vector_of(corners)).y) > steepest_room_floor_normal_y) return;
    const Plane cut =
        Plane::through(horizontal(inside) + up(floor_height(room, inside) + room_wall_cut_m), room.floor.normal);
    std::vector<Vec3> ends;
    for_each_side(corners, [&](const Vec3& from, const Vec3& to) {
      const double before = cut.distance_to(from);
      const double after = cut.distance_to(to);
      if ((before < 0) != (after < 0)) ends.push_back(lerp(from, to, before / (before - after)));
    });
    const int pieces = ends.size() == 2 ? static_cast<int>(distance(ends[0], ends[1]) / shortest_line_m) + 1 : 0;
    for (int i = 0; i < pieces; ++i) {
      const Vec3 from = lerp(ends[0], ends[1], 1.0 * i / pieces);
      if (room.bounds.grown(1).contains(from) &&
          (encloses(room.outline, from) || distance_to_outline(room.outline, from) < 2 * shortest_line_m))
        canvas_.stroke(std::array{layout_.pixel_of(from), layout_.pixel_of(lerp(ends[0], ends[1], (i + 1.0) / pieces))},
                       map_colors::ink, 1.2);
    }
  }

  void draw_fittings(const Room& room) {
    for (const Pillar& pillar : room.pillars)
      canvas_.disc(layout_.pixel_of(pillar.foot), std::max(1.5, pillar.radius * layout_.scale), map_colors::route);
    for (const int index : room.portals) {
      std::vector<Pixel> line;
      for (const Vec3& corner : graph_.portals[index].polygon) line.push_back(layout_.pixel_of(corner));
      if (line.empty()) continue;
      line.push_back(line.front());
      canvas_.stroke(line, graph_.portals[index].door.empty() ? map_colors::error : map_colors::spawn, 3);
    }
  }

  // Draws the name if it fits, at the sampled point that is farthest from the outline.
  void draw_name(const Room& room) {
    constexpr int tries = 9;
    std::pair<double, Vec3> best{0, {}};
    for (int i = 0; i < tries * tries; ++i) {
      const int row = i / tries;
      const Vec3 point = room.bounds.min +
                         Vec3{room.bounds.size().x * (i % tries + 0.5), 0, room.bounds.size().z * (row + 0.5)} / tries;
      const double space = encloses(room.outline, point) ? distance_to_outline(room.outline, point) : 0;
      if (space > best.first) best = {space, point};
    }
    const double width = canvas_.width_of(room.name, room_label_font);
    const Pixel at = layout_.pixel_of(best.second);
    if (3 * best.first * layout_.scale > width) canvas_.text({at.x - width / 2, at.y + 4}, room.name, room_label_font);
  }

  Canvas& canvas_;
  const Level& level_;
  const RoomGraph& graph_;
  const PanelLayout& layout_;
};

// All panels have the same scale, and each shows just its own rooms. They fill the page row by row.
std::vector<PanelLayout> panels_of(const RoomGraph& graph, const std::vector<Layer>& layers) {
  std::vector<PanelLayout> panels;
  double scale = infinity;
  for (const Layer& layer : layers) {
    Box view;
    for (const int room : layer) view.add(graph.rooms[room].bounds);
    if (view.empty()) return {};
    view = view.grown(room_view_margin_m);
    scale = std::min(
        {scale, (page_width_px - 2 * margin_px - axis_px) / view.size().x, tallest_room_panel_px / view.size().z});
    panels.push_back({{}, view, 0});
  }
  Pixel at{margin_px, room_header_px};
  double bottom = room_header_px;
  for (PanelLayout& panel : panels) {
    const Vec3 size = panel.view.size() * scale;
    const double width = axis_px + std::max(size.x, min_panel_px);
    if (at.x > margin_px && at.x + width > page_width_px - margin_px) at = {margin_px, bottom + 1.5 * margin_px};
    panel = {{at.x + axis_px, at.y + caption_px, size.x, size.z}, panel.view, scale};
    bottom = std::max(bottom, panel.area.y + size.z);
    at.x += width + margin_px;
  }
  return panels;
}

void draw_legend(Canvas& canvas, Pixel at) {
  const auto label = [&](const std::string& text) {
    canvas.text({at.x + 22, at.y + 5}, text, body_font);
    at.x += 44 + canvas.width_of(text, body_font);
  };
  for (const auto& [color, text] :
       {std::pair{room_colors[0], "room (colours only tell them apart)"}, {passage_color, "tunnel or stairs"}}) {
    canvas.fill(Rectangle{at.x, at.y - 8, 16, 16}, color);
    label(text);
  }
  for (const auto& [color, text] : {std::pair{map_colors::error, "portal"},
                                    {map_colors::spawn, "portal with a door"},
                                    {map_colors::ink, "solid, 1 m above the floor"}}) {
    canvas.stroke(std::array<Pixel, 2>{{at, {at.x + 16, at.y}}}, color, 3);
    label(text);
  }
  canvas.disc({at.x + 8, at.y}, 5, map_colors::route);
  label("column");
}

}  // namespace

std::string rooms_png(const Level& level, const RoomGraph& graph) {
  const std::vector<Layer> layers = layers_of(graph);
  const std::vector<PanelLayout> panels = panels_of(graph, layers);
  double bottom = room_header_px;
  for (const PanelLayout& panel : panels) bottom = std::max(bottom, panel.area.y + panel.area.height);
  const double page_height = bottom + 1.5 * margin_px;

  Canvas canvas(static_cast<int>(page_width_px), static_cast<int>(page_height));
  canvas.text({margin_px, 36}, std::filesystem::path(level.name).filename().string() + ": rooms",
              {20, map_colors::ink, true});
  canvas.text({margin_px, 60}, tally_of(graph), body_font);
  draw_legend(canvas, {margin_px, 88});
  const std::vector<Color> colors = colors_of(graph);
  const auto height = [&](int room) { return floor_of(graph.rooms[room]) / level.frame.scale; };
  for (std::size_t i = 0; i < panels.size(); ++i) {
    canvas.clip({0, 0, page_width_px, page_height});
    canvas.text({panels[i].area.x, panels[i].area.y - 8},
                fmt::format("floors from {:.1f} to {:.1f}", height(layers[i].front()), height(layers[i].back())),
                {14, map_colors::ink, true});
    RoomPanel(canvas, level, graph, panels[i]).draw(layers[i], colors);
  }
  return canvas.to_png();
}

}  // namespace levelproof
