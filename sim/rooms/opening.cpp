#include "sim/rooms/opening.h"

#include "level/mesh/polygon.h"

namespace levelproof {
namespace {

constexpr int planes_each_side = 5;
constexpr double range_in_slacks = 2.5;
// Each end of the line can be off, which turns it: by this many slacks over its length.
constexpr std::array turns{0.0, 0.7, -0.7, 1.4, -1.4};
constexpr std::array fine_turns{0.0, 0.35, -0.35, 0.7, -0.7, 1.05, -1.05, 1.4, -1.4};
constexpr int scan_lines = 8;
constexpr double about_as_narrow = 1.1;
constexpr double outline_tolerance_m = 0.03;
constexpr double off_face_m = 0.02;

struct Section {
  std::vector<Vec3> outline;
  double area;
  int open_sides;  // where no ray at the height of the middle met a jamb
  Vec3 middle;
};

Vec3 middle_over(const Vec3& foot, double height, double slack) { return foot + up(std::min(height / 2, 3 * slack)); }

// Rays go down and up from the middle, and then to both sides at several heights.
Section section_at(const World& world, const WorldState& state, const Vec3& foot, const Vec3& half_width, double height,
                   double slack) {
  const auto reach = [&](const Vec3& from, const Vec3& to) { return world.raycast(from, to, state).value_or(to); };
  const Vec3 middle = middle_over(foot, height, slack);
  const Vec3 bottom = world.raycast(middle, foot - up(2 * slack), state).value_or(foot);
  const Vec3 top = reach(middle, foot + up(height));
  const PlaneAxes axes(foot, normalized(left_of(half_width)));
  std::vector<Vec3> points{axes.to_local(top)};
  for (int line = 0; line <= scan_lines; ++line) {
    const Vec3 at = lerp(bottom, top, 1.0 * line / scan_lines);
    // The lowest line is cast above any sill or step.
    const Vec3 start = line == 0 ? middle : line == scan_lines ? at - up(off_face_m) : at;
    for (const double side : {-1, 1})
      points.push_back(axes.to_local(reach(start, start + half_width * side) + (at - start)));
  }
  std::vector<Vec3> hull = convex_hull(points);
  hull.push_back(hull.front());
  hull = simplified(hull, outline_tolerance_m);
  hull.pop_back();
  for (Vec3& corner : hull) corner = axes.from_local(horizontal(corner));
  const auto is_open = [&](double side) { return world.in_sight(middle, middle + half_width * side, state) ? 1 : 0; };
  return {hull, length(area_vector_of(hull)), is_open(-1) + is_open(1), middle};
}

// The narrowest of the sections, and the outline that stands for it.
struct Narrowest {
  Section section;
  std::vector<Vec3> outline;
};

std::pair<int, double> rank_of(const Section& section) { return {section.open_sides, section.area}; }

struct Search {
  const World& world;
  const WorldState& state;
  Vec3 from;
  Vec3 to;
  double height;
  double slack;

  // Among parallel planes, `planes` to each side of the line.
  [[nodiscard]] std::optional<Narrowest> narrowest(double turn, int planes) const {
    const double width = horizontal_distance(from, to);
    const Vec3 along = heading_of(bearing_of(to - from) + turn * std::atan2(slack, width));
    std::vector<Section> sections;
    for (int plane = planes; plane >= -planes; --plane) {
      const Vec3 foot = lerp(from, to, 0.5) + left_of(along) * (plane * slack * range_in_slacks / planes);
      Section section = section_at(world, state, foot, along * (width / 2 + 2 * slack), height, slack);
      if (section.area >= width * slack * 2) sections.push_back(std::move(section));
    }
    while (!sections.empty()) {
      const auto least = std::ranges::min_element(sections, {}, rank_of);
      const auto first = std::ranges::find_if(sections, [&](const Section& s) {
        return s.open_sides == least->open_sides && s.area <= about_as_narrow * least->area;
      });
      // A plane that begins inside a solid says nothing. That is slow to tell, so only the chosen ones are asked.
      const auto is_buried = [&](const Section& section) { return world.inside_solid(section.middle, state); };
      const auto buried = is_buried(*least) ? least : first != least && is_buried(*first) ? first : sections.end();
      if (buried == sections.end()) return Narrowest{*least, first->outline};
      sections.erase(buried);
    }
    return std::nullopt;
  }
};

}  // namespace

std::vector<Vec3> measure_opening(const World& world, const WorldState& state, const Vec3& from, const Vec3& to,
                                  double height, double slack) {
  const Search search{world, state, from, to, height, slack};
  std::optional<Narrowest> best;
  for (const double turn : turns) {
    const std::optional<Narrowest> next = search.narrowest(turn, planes_each_side);
    if (next &&
        (!best || std::pair(next->section.open_sides, next->section.area * about_as_narrow) < rank_of(best->section)))
      best = next;
  }
  if (!best) return {from, to, to + up(height), from + up(height)};
  // Where no plane met both jambs, they may be those of a wall that is thin enough to lie between the planes.
  for (std::size_t i = 0; i < fine_turns.size() && best->section.open_sides == 1; ++i) {
    const std::optional<Narrowest> next = search.narrowest(fine_turns[i], 2 * planes_each_side);
    if (next && next->section.open_sides == 0) best = next;
  }
  return best->outline;
}

}  // namespace levelproof
