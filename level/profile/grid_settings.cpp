#include "level/profile/grid_settings.h"

#include "level/naming/grid_words.h"
#include "level/profile/grid_limits.h"

namespace levelproof {
namespace {

constexpr NumberRange length_range{0.01, 10000, "m"};
constexpr NumberRange height_range{0, 1e6, "m"};
constexpr NumberRange base_range{-1e6, 1e6, "m"};
constexpr NumberRange sample_count_range{2, furthest_cell, "samples", true};
constexpr std::array<std::string_view, 2> byte_order_names{"little", "big"};

// One name needs no brackets, and a number no quotes.
std::vector<std::string> names_in(const Assignment& setting) {
  std::vector<std::string> names;
  const auto add = [&](const toml::node& name) {
    if (!name.is_string() && !name.is_number()) setting.refuse(R"(a list of names, such as ["Walls"])");
    names.push_back(name.is_string() ? name.value_or(std::string()) : fmt::format("{}", name.value_or(0.0)));
  };
  if (setting.value->is_array()) {
    for (const toml::node& name : *setting.value->as_array()) add(name);
  } else {
    add(*setting.value);
  }
  return names;
}

}  // namespace

void add_grid_setters(Setters& setters, GridRules& rules) {
  setters["grid.cell_size"] = [&](const Assignment& s) { rules.form.cell_size = s.number(length_range); };
  setters["grid.wall_height"] = [&](const Assignment& s) { rules.form.wall_height = s.number(length_range); };
  setters["grid.border"] = [&](const Assignment& s) { rules.form.border = s.flag(); };
  setters["grid.ceiling"] = [&](const Assignment& s) { rules.form.ceiling = s.flag(); };
  setters["grid.join_doorways"] = [&](const Assignment& s) { rules.join_doorways = s.flag(); };
  setters["grid.walls"] = [&](const Assignment& s) { rules.walls = names_in(s); };
  setters["grid.legend_file"] = [&](const Assignment& s) { rules.legend_file = s.text(); };
  setters["grid.legend.*"] = [&](const Assignment& s) {
    const std::string meaning = lower_case(s.text());
    if (!is_grid_meaning(meaning))
      s.refuse(
          R"("wall", "floor", "doorway", "locked_door", "ignore", or a marker's name such as "spawn" or "key_red")");
    rules.legend[s.path.back()] = meaning;
  };
}

void add_heightmap_setters(Setters& setters, HeightmapRules& rules) {
  setters["heightmap.spacing"] = [&](const Assignment& s) { rules.spacing = s.number(length_range); };
  setters["heightmap.height"] = [&](const Assignment& s) { rules.height = s.number(height_range); };
  setters["heightmap.base"] = [&](const Assignment& s) { rules.base = s.number(base_range); };
  setters["heightmap.columns"] = [&](const Assignment& s) { rules.columns = s.number(sample_count_range); };
  setters["heightmap.rows"] = [&](const Assignment& s) { rules.rows = s.number(sample_count_range); };
  setters["heightmap.bits"] = [&](const Assignment& s) {
    const double bits = s.value->value_or(0.0);
    if (bits != 8 && bits != 16) s.refuse("8 or 16");
    rules.bits = static_cast<int>(bits);
  };
  setters["heightmap.byte_order"] = [&](const Assignment& s) {
    rules.byte_order = s.choice<SampleOrder>(byte_order_names);
  };
}

}  // namespace levelproof
