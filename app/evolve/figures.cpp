#include "app/evolve/figures.h"

#include "generators/city/prefabs.h"
#include "reports/json/json_values.h"

namespace levelproof::evolve {
namespace {

constexpr double hectare_m2 = 1e4;

constexpr std::array plan_specs{
    FigureSpec{"buildings", "Buildings", "%", 40},
    FigureSpec{"streets", "Streets", "%", 30},
    FigureSpec{"parks", "Parks", "%", 20},
    FigureSpec{"squares", "Squares", "%", 20},
    FigureSpec{"height", "Height", "m", 10},
    FigureSpec{"industry", "Industry", "%", 60},
    FigureSpec{"low_cover", "Low cover", "per ha", 25},
    FigureSpec{"high_cover", "High cover", "per ha", 25},
    FigureSpec{"trees", "Trees and hedges", "per ha", 20},
    FigureSpec{"walls", "Closed alleys", "per ha", 5},
    FigureSpec{"goal_distance", "Goal distance", "%", 50},
};

constexpr std::array play_specs{
    FigureSpec{"playability", "Playability", "%", 40},  FigureSpec{"red_wins", "Red wins", "%", 60},
    FigureSpec{"way_balance", "Even ways", "%", 30},    FigureSpec{"resource_balance", "Even items", "%", 80},
    FigureSpec{"cover_balance", "Even cover", "%", 20}, FigureSpec{"safe_area_balance", "Even safe ground", "%", 30},
    FigureSpec{"open_ground", "Open ground", "%", 5},   FigureSpec{"exposure", "Exposure", "%", 20},
    FigureSpec{"sightline", "Sightline", "m", 40},      FigureSpec{"first_contact", "First contact", "s", 10},
    FigureSpec{"warnings", "Warnings", "", 4},
};

bool is_industrial(const city::Piece& building) {
  return std::ranges::any_of(city::prefabs(), [&](const city::Prefab& prefab) {
    return prefab.is_industrial && building.stem.ends_with(prefab.name);
  });
}

void add_buildings(const city::Plan& plan, Figures& figures) {
  double count = 0;
  double industrial = 0;
  double heights = 0;
  for (const city::Piece& piece : plan.pieces) {
    if (piece.role != city::Role::Building) continue;
    ++count;
    industrial += is_industrial(piece) ? 1 : 0;
    heights += piece.model.bounds().size().y;
  }
  figures["height"] = heights / std::max(count, 1.0);
  figures["industry"] = 100 * industrial / std::max(count, 1.0);
}

}  // namespace

std::span<const FigureSpec> plan_figure_specs() { return plan_specs; }
std::span<const FigureSpec> play_figure_specs() { return play_specs; }

std::vector<FigureSpec> all_figure_specs() {
  std::vector<FigureSpec> specs(play_specs.begin(), play_specs.end());
  specs.insert(specs.end(), plan_specs.begin(), plan_specs.end());
  return specs;
}

Figures figures_of(const city::Plan& plan) {
  const auto percent_of = [&](city::Use use) {
    return 100.0 * static_cast<double>(std::ranges::count(plan.sections, use, &city::Section::use)) /
           square(plan.sections_per_side());
  };
  const auto density_of = [&](city::Role role) {
    return static_cast<double>(std::ranges::count(plan.pieces, role, &city::Piece::role)) * hectare_m2 /
           square(plan.settings.size);
  };
  const auto origin_of = [&](std::string_view stem) {
    return std::ranges::find(plan.pieces, stem, &city::Piece::stem)->origin;
  };
  const double goals_apart = horizontal_distance(origin_of("goal_team_red"), origin_of("goal_team_blue"));
  Figures figures{{"buildings", percent_of(city::Use::Building)},
                  {"streets", percent_of(city::Use::Street)},
                  {"parks", percent_of(city::Use::Park)},
                  {"squares", percent_of(city::Use::Plaza) + percent_of(city::Use::Yard)},
                  {"low_cover", density_of(city::Role::LowProp)},
                  {"high_cover", density_of(city::Role::HighProp)},
                  {"trees", density_of(city::Role::Tree)},
                  {"walls", density_of(city::Role::Wall)},
                  {"goal_distance", 100 * goals_apart / plan.settings.size}};
  add_buildings(plan, figures);
  return rounded_figures(std::move(figures));
}

Figures rounded_figures(Figures figures) {
  for (auto& figure : figures) figure.second = rounded(figure.second);
  return figures;
}

}  // namespace levelproof::evolve
