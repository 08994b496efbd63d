#include "app/evolve/store.h"

#include <fmt/core.h>

#include "app/files.h"
#include "core/text.h"

namespace levelproof::evolve {
namespace {

namespace fs = std::filesystem;

constexpr int store_format = 1;

template <typename Read>
auto read_json(const fs::path& file, const Read& read) {
  return with_error_context(file.string(), [&] {
    try {
      const std::string text = read_bytes(file);
      const Json json = Json::parse(text);
      if (json.at("format") != store_format)
        throw InputError(fmt::format("its format is {}, but this levelproof reads {}", json_text(json.at("format"), -1),
                                     store_format));
      return read(json, text);
    } catch (const Json::exception& error) {
      throw InputError(fmt::format("it is damaged, or not from evolve: {}", error.what()));
    }
  });
}

template <typename Kind>
Kind kind_named(std::span<const std::string_view> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError(fmt::format("unknown word '{}'", name));
  return static_cast<Kind>(found - names.begin());
}

Candidate map_of(const Json& json, int sections) {
  Candidate map{city::Genome::from_text(sections, json.at("genome").get<std::string>()),
                kind_named<Origin>(origin_names, json.at("origin")), json.at("figures"), json.at("warnings")};
  for (const FigureSpec& spec : plan_figure_specs()) {
    if (!map.figures.contains(spec.name)) throw InputError(fmt::format("a map lacks the figure '{}'", spec.name));
  }
  return map;
}

Generation generation_of(const Json& json, int sections, bool is_first) {
  Generation generation{.evaluations = json.at("evaluations")};
  if (!is_first) {
    const Json& choice = json.at("parents");
    generation.choice = Choice{kind_named<Picker>(picker_names, choice.at("by")), picks_of(choice.at("picks"))};
  }
  for (const Json& map : json.at("maps")) generation.maps.push_back(map_of(map, sections));
  if (generation.maps.size() != maps_per_generation)
    throw InputError(fmt::format("it has {} maps, not {}", generation.maps.size(), maps_per_generation));
  return generation;
}

}  // namespace

Store::Store(fs::path folder) : folder_(std::move(folder)) {
  if (!path_exists(index_file())) return;
  read_json(index_file(), [&](const Json& json, const std::string& text) {
    index_text_ = text;
    terms_ = Terms{json.at("seed"), json.at("profile"), json.at("settings"), json.at("without")};
    count_ = json.at("generations");
    revision_ = json.at("revision");
    if (count_ < 1) throw InputError("it must count at least one generation");
  });
}

fs::path Store::generation_file(int index) const { return folder_ / fmt::format("generation-{:03}.json", index + 1); }

History Store::load(int sections) const {
  History history;
  while (std::ssize(history) < count_) {
    history.push_back(read_json(
        generation_file(static_cast<int>(history.size())),
        [&](const Json& json, const std::string& /*text*/) { return generation_of(json, sections, history.empty()); }));
  }
  return history;
}

void Store::begin(Terms terms, const Generation& first) {
  make_folder(folder_);
  terms_ = std::move(terms);
  append(first);
}

void Store::append(const Generation& generation) {
  refuse_foreign_change();
  Json json{{"format", store_format}, {"evaluations", generation.evaluations}};
  if (generation.choice) json["parents"] = json_of(*generation.choice);
  for (const Candidate& map : generation.maps) json["maps"].emplace_back(json_of(map))["genome"] = map.genome.text();
  write_file(generation_file(count_), laid_out(json));
  write_index(count_ + 1);
}

void Store::keep_first(int count) {
  refuse_foreign_change();
  copy_to_undone();
  const int before = count_;
  write_index(count);
  std::error_code ignored;
  for (int index = count; index < before; ++index) fs::remove(generation_file(index), ignored);
}

void Store::copy_to_undone() const {
  fs::path copy;
  for (int number = 1; copy.empty() || path_exists(copy); ++number) copy = folder_ / "undone" / std::to_string(number);
  make_folder(copy);
  for (int index = 0; index <= count_; ++index) {
    const fs::path file = index < count_ ? generation_file(index) : index_file();
    write_file(copy / file.filename(), with_error_context(file.string(), [&] { return read_bytes(file); }));
  }
}

void Store::refuse_foreign_change() const {
  with_error_context(index_file().string(), [&] {
    if (index_text_ != (path_exists(index_file()) ? read_bytes(index_file()) : ""))
      throw InputError("something else has changed it; let one evolve use the folder, and start that one again");
  });
}

void Store::write_index(int count) {
  std::string text = laid_out({{"format", store_format},
                               {"seed", terms_->seed},
                               {"profile", terms_->profile},
                               {"settings", terms_->settings},
                               {"without", terms_->without},
                               {"generations", count},
                               {"revision", revision_ + 1}});
  write_file(index_file(), text);
  index_text_ = std::move(text);
  count_ = count;
  ++revision_;
}

Picks picks_of(const Json& numbers) {
  const auto is_map = [](const Json& number) {
    return number.is_number_integer() && number >= 1 && number <= maps_per_generation;
  };
  if (!numbers.is_array() || numbers.size() != 2 || !std::ranges::all_of(numbers, is_map) || numbers[0] == numbers[1])
    throw InputError(fmt::format("the picks must be two different numbers from 1 to {}", maps_per_generation));
  return {numbers[0].get<int>() - 1, numbers[1].get<int>() - 1};
}

Json json_of(const Choice& choice) {
  return {{"by", picker_names.at(static_cast<std::size_t>(choice.by))},
          {"picks", {choice.picks[0] + 1, choice.picks[1] + 1}}};
}

Json json_of(const Candidate& map) {
  return {{"origin", origin_names.at(static_cast<std::size_t>(map.origin))},
          {"figures", map.figures},
          {"warnings", map.warnings}};
}

}  // namespace levelproof::evolve
