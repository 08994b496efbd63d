// Decides what each section of the city is used for, and how high it lies.
#include <numeric>

#include "generators/city/plan.h"

namespace levelproof::city {
namespace {

// The share of the rows, and of the columns, that are streets.
constexpr double fewest_streets = 0.12;
constexpr double max_streets = 0.32;
// The share of the other sections that get a building.
constexpr double min_built = 0.6;
constexpr double max_built = 1;
constexpr double dropped_streets = 0.25;
// The maximum height difference of neighbours. The strip between them then slopes by 14 degrees, or 20 in a corner.
constexpr double terrace_step_m = 1;

// Picks the lines with the highest scores, best first. No two are adjacent, and none runs along the border.
std::vector<int> choose_streets(const std::vector<double>& scores, std::size_t wanted, std::vector<int> streets) {
  std::vector<int> lines(scores.size() - 1);
  std::iota(lines.begin(), lines.end(), 1);
  std::ranges::stable_sort(lines, std::greater{}, [&](int line) { return scores[line]; });
  for (const int line : lines) {
    const auto is_beside = [&](int street) { return std::abs(street - line) <= 1; };
    if (streets.size() < wanted && std::ranges::none_of(streets, is_beside)) streets.push_back(line);
  }
  return streets;
}

std::size_t wanted_streets(const Plan& plan) {
  const double share = std::lerp(fewest_streets, max_streets, plan.genome.of(CityGene::Streets));
  return std::max(1L, std::lround(share * plan.sections_per_side()));
}

std::vector<int> street_rows(const Plan& plan) {
  std::vector<double> scores(plan.sections_per_side() - 1);
  for (int row = 0; row < std::ssize(scores); ++row) scores[row] = plan.genome.of_row(row);
  return choose_streets(scores, wanted_streets(plan), {});
}

// A mirrored city gets only western columns, and the middle one if there is one, since no building can stand there.
std::vector<int> street_columns(const Plan& plan) {
  const int count = plan.sections_per_side();
  std::vector<double> scores(plan.settings.is_mirrored ? count / 2 : count - 1);
  for (int column = 0; column < std::ssize(scores); ++column) scores[column] = plan.genome.of_column(column);
  if (!plan.settings.is_mirrored) return choose_streets(scores, wanted_streets(plan), {});
  const std::size_t wanted = (wanted_streets(plan) + 1) / 2;
  if (count % 2 == 1) return choose_streets(scores, wanted, {count / 2});
  if (scores.size() > 2) scores.pop_back();
  return choose_streets(scores, wanted, {});
}

// Every street from west to east is whole, and so is the first across them, so all streets are connected.
void lay_streets(Plan& plan) {
  for (const int row : street_rows(plan)) {
    for (int column = 0; column < plan.sections_per_side(); ++column) plan.at(column, row).use = Use::Street;
  }
  const std::vector<int> columns = street_columns(plan);
  for (const int column : columns) {
    bool is_kept = true;
    for (int row = 0; row < plan.sections_per_side(); ++row) {
      Section& section = plan.at(column, row);
      const bool begins_block = row == 0 || plan.is_street(0, row - 1);
      if (begins_block)
        is_kept = column == columns.front() || plan.gene(SectionGene::South, section) >= dropped_streets;
      if (is_kept) section.use = Use::Street;
    }
  }
}

Use use_of_lot(const Plan& plan, const Section& section) {
  const double built =
      plan.settings.buildings.value_or(std::lerp(min_built, max_built, plan.genome.of(CityGene::Buildings)));
  if (plan.gene(SectionGene::Use, section) < built) return Use::Building;
  if (plan.gene(SectionGene::Kind, section) < std::lerp(0.1, 0.8, plan.genome.of(CityGene::Green))) return Use::Park;
  return plan.gene(SectionGene::Height, section) < plan.genome.of(CityGene::Industry) ? Use::Yard : Use::Plaza;
}

double hills_at(const Plan& plan, const Section& section) {
  const double west_to_east = plan.settings.is_mirrored ? -std::abs(section.centre.x) : section.centre.x;
  double height = 0;
  for (int hill = 0; hill < hill_count; ++hill) {
    const double x = west_to_east / plan.settings.size + 0.5 - plan.genome.of(HillGene::X, hill);
    const double z = section.centre.z / plan.settings.size + 0.5 - plan.genome.of(HillGene::Z, hill);
    height += 1 / (1 + (square(x) + square(z)) / square(std::lerp(0.2, 0.5, plan.genome.of(HillGene::Radius, hill))));
  }
  return height;
}

}  // namespace

void lay_out(Plan& plan) {
  const int count = plan.sections_per_side();
  const auto middle_of = [&](int line) { return (line - (count - 1) / 2.0) * section_m; };
  plan.sections.reserve(count * count);
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < count; ++column)
      plan.sections.push_back({column, row, {middle_of(column), 0, middle_of(row)}});
  }
  lay_streets(plan);
  for (Section& section : plan.sections) {
    if (plan.is_mirror_image(section)) {
      section.use = plan.at(count - 1 - section.column, section.row).use;
    } else if (section.use != Use::Street) {
      section.use = use_of_lot(plan, section);
    }
  }
}

void raise_relief(Plan& plan) {
  std::vector<double> heights;
  heights.reserve(plan.sections.size());
  for (const Section& section : plan.sections) heights.push_back(hills_at(plan, section));
  const auto [lowest, highest] = std::ranges::minmax(heights);
  if (plan.settings.relief == 0 || lowest == highest) return;
  for (double& height : heights) height = std::round((height - lowest) / (highest - lowest) * plan.settings.relief);
  // Hills that are too steep are cut down.
  for (Section& section : plan.sections) {
    section.centre.y = infinity;
    for (std::size_t i = 0; i < heights.size(); ++i) {
      const Section& other = plan.sections[i];
      const int steps = std::abs(other.column - section.column) + std::abs(other.row - section.row);
      section.centre.y = std::min(section.centre.y, heights[i] + steps * terrace_step_m);
    }
  }
}

}  // namespace levelproof::city
