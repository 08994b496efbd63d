#include "generators/flags/flag_design.h"

#include "generators/shapes.h"

namespace levelproof {
namespace {

struct FlagColor {
  const char* name;
  std::uint32_t rgb;
  bool is_light;
};

constexpr std::array colors{
    FlagColor{"red", 0xC8102E, false},    FlagColor{"blue", 0x1447A6, false},  FlagColor{"green", 0x0B7A3B, false},
    FlagColor{"purple", 0x5E2A84, false}, FlagColor{"black", 0x1B1B1F, false}, FlagColor{"white", 0xF7F7F2, true},
    FlagColor{"yellow", 0xF6C915, true},  FlagColor{"orange", 0xF59B33, true},
};

constexpr double flag_width = 1.5;
constexpr double border_width = 0.07;
constexpr double inner_radius_share = 0.42;
constexpr int max_stars = 12;
constexpr int max_points = 16;
constexpr int usual_height_px = 400;
constexpr int max_height_px = 2000;

enum class Stripes : std::uint8_t { None, Horizontal, Vertical, Diagonal };

std::vector<std::string> colour_names() {
  std::vector<std::string> names(colors.size());
  std::ranges::transform(colors, names.begin(), &FlagColor::name);
  return names;
}

FlagPiece rectangle(double left, double top, double right, double bottom) {
  return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

// Every other band of an odd number, so that the backdrop shows at both edges.
std::vector<FlagPiece> stripe_pieces(Stripes stripes, int bands) {
  constexpr double cut = 0.2;
  if (stripes == Stripes::Diagonal)
    return {
        {{0, 1 - cut}, {flag_width * (1 - cut), 0}, {flag_width, 0}, {flag_width, cut}, {flag_width * cut, 1}, {0, 1}}};
  std::vector<FlagPiece> pieces;
  for (int band = 1; band < bands; band += 2) {
    const double from = static_cast<double>(band) / bands;
    const double to = static_cast<double>(band + 1) / bands;
    pieces.push_back(stripes == Stripes::Horizontal ? rectangle(0, from, flag_width, to)
                                                    : rectangle(flag_width * from, 0, flag_width * to, 1));
  }
  return pieces;
}

std::vector<FlagPiece> border_pieces() {
  const double right = flag_width - border_width;
  const double bottom = 1 - border_width;
  return {rectangle(0, 0, flag_width, border_width), rectangle(0, bottom, flag_width, 1),
          rectangle(0, border_width, border_width, bottom), rectangle(right, border_width, flag_width, bottom)};
}

FlagPoint point_on_circle(const FlagPoint& centre, double radius, double turns) {
  return {centre.x + radius * std::sin(full_turn * turns), centre.y - radius * std::cos(full_turn * turns)};
}

// A single star fills the circle. Several stand in a ring within it.
std::vector<FlagPiece> ring_of_stars(const FlagPoint& centre, double radius, int stars, int points) {
  if (stars == 1) return star_pieces(centre, radius, points);
  const double half_apart = std::min(0.6, std::sin(std::numbers::pi / stars));
  const double ring = radius / (1 + half_apart);
  std::vector<FlagPiece> pieces;
  for (int star = 0; star < stars; ++star) {
    for (FlagPiece& piece :
         star_pieces(point_on_circle(centre, ring, static_cast<double>(star) / stars), ring * half_apart, points))
      pieces.push_back(std::move(piece));
  }
  return pieces;
}

class FlagDesigner {
 public:
  FlagDesigner(Random random, const Rules& rules) : random_(random), rules_(rules) {}

  Flag design() {
    const int drawn = random_.below(colors.size());
    const FlagColor& field = colors.at(rules_.choice("colour", colour_names()).value_or(drawn));
    add("backdrop", field, {rectangle(0, 0, flag_width, 1)});
    const auto stripes =
        static_cast<Stripes>(chosen("stripes", {"none", "horizontal", "vertical", "diagonal"}, random_.below(4)));
    const int bands = 3 + 2 * random_.below(stripes == Stripes::Horizontal ? 4 : 2);
    if (stripes != Stripes::None) add("stripes", unused(!field.is_light), stripe_pieces(stripes, bands));

    const bool has_canton = chosen("canton", {"off", "on"}, random_.chance(0.4) ? 1 : 0) == 1;
    const bool has_border = chosen("border", {"off", "on"}, random_.chance(0.3) ? 1 : 0) == 1;
    if (has_canton) add("canton", unused(false), {rectangle(0, 0, canton_width, canton_height)});
    if (has_border) add("border", unused(!field.is_light), border_pieces());
    // Over stripes, a star lies on both light and dark, and a third colour stands out from the two.
    add_stars(has_canton, has_border ? border_width : 0, has_canton || !field.is_light, stripes != Stripes::None);
    return std::move(flag_);
  }

 private:
  static constexpr double canton_width = 0.65;
  static constexpr double canton_height = 4.0 / 7;

  void add_stars(bool has_canton, double inset, bool is_light, bool is_on_stripes) {
    constexpr std::array usual_counts{1, 1, 1, 3, 5, 7};
    const int drawn = is_on_stripes && !has_canton ? random_.below(2) : random_.pick(usual_counts);
    const int stars = rules_.count("stars", 0, max_stars).value_or(drawn);
    const int points = rules_.count("points", 3, max_points).value_or(4 + random_.below(5));
    if (stars == 0) return;
    const FlagPoint centre = has_canton ? FlagPoint{(canton_width + inset) / 2, (canton_height + inset) / 2}
                                        : FlagPoint{flag_width / 2, 0.5};
    const double radius = has_canton ? 0.42 * (canton_height - inset) : 0.33;
    add("star", unused(is_light && (has_canton || !is_on_stripes)), ring_of_stars(centre, radius, stars, points));
  }

  int chosen(const std::string& rule, const std::vector<std::string>& words, int drawn) const {
    return rules_.choice(rule, words).value_or(drawn);
  }

  // As in heraldry, light goes on dark, and dark on light. Red and blue are left to the backdrop where they can be,
  // since they tell teams apart.
  const FlagColor& unused(bool is_light) {
    std::vector<const FlagColor*> free;
    for (const FlagColor& color : colors) {
      const bool is_used = std::ranges::find(flag_.layers, color.rgb, &FlagLayer::rgb) != flag_.layers.end();
      const bool is_team_colour = rules_.values().contains("colour") && &color < &colors[2];
      if (color.is_light == is_light && !is_used && !is_team_colour) free.push_back(&color);
    }
    return free.empty() ? colors.at(is_light ? 5 : 4) : *random_.pick(free);
  }

  // Points are rounded, so that the stored form is short and the same on every machine.
  void add(const char* part, const FlagColor& color, std::vector<FlagPiece> pieces) {
    constexpr double parts = 1e4;
    for (FlagPiece& piece : pieces) {
      for (FlagPoint& point : piece) point = {std::round(point.x * parts) / parts, std::round(point.y * parts) / parts};
    }
    flag_.layers.push_back({part, color.rgb, std::move(pieces)});
  }

  Random random_;
  const Rules& rules_;
  Flag flag_{flag_width};
};

}  // namespace

std::vector<RuleSpec> flag_rules() {
  return {{"colour", "by the seed", "of the backdrop: red, blue, green, purple, black, white, yellow or orange"},
          {"stripes", "by the seed", "none, horizontal, vertical or diagonal"},
          {"canton", "by the seed", "on or off"},
          {"border", "by the seed", "on or off"},
          {"stars", "by the seed", "from 0 to 12"},
          {"points", "by the seed", "of a star, from 3 to 16"},
          {"height", "400", "pixels, from 8 to 2000"}};
}

Flag design_flag(Random random, const Rules& rules) { return FlagDesigner(random, rules).design(); }

int flag_height_of(const Rules& rules) { return rules.count("height", 8, max_height_px).value_or(usual_height_px); }

bool is_flag_colour(const std::string& word) {
  return std::ranges::any_of(colors, [&](const FlagColor& color) { return word == color.name; });
}

std::vector<FlagPiece> star_pieces(const FlagPoint& centre, double radius, int points) {
  const auto notch = [&](int i) {
    return point_on_circle(centre, inner_radius_share * radius, (i % points - 0.5) / points);
  };
  std::vector<FlagPiece> pieces(1);
  for (int i = 0; i < points; ++i) {
    pieces.front().push_back(notch(i));
    pieces.push_back({notch(i), point_on_circle(centre, radius, static_cast<double>(i) / points), notch(i + 1)});
  }
  return pieces;
}

}  // namespace levelproof
