#include "formats/tiles/editors/tiled_classes.h"

#include <fmt/format.h>

#include "core/input_limits.h"
#include "formats/references.h"
#include "formats/tiles/editors/tiled_xml.h"
#include "formats/tiles/tile_extras.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr ImportLimit property_limit{20e6, "properties, with the defaults of their classes"};
constexpr std::size_t max_classes_listed = 8;
constexpr int most_enum_flags = 31;

// A project holds the current types, so exported ones count only where there is none.
std::vector<fs::path> class_files_in(const fs::path& folder) {
  std::vector<fs::path> projects;
  std::vector<fs::path> exported;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = lower_case(entry->path().filename().string());
    const bool is_project = name.ends_with(".tiled-project");
    const bool is_export = name == "propertytypes.json" || name == "objecttypes.xml" || name == "objecttypes.json";
    std::error_code ignored;
    if ((is_project || is_export) && entry->is_regular_file(ignored))
      (is_project ? projects : exported).push_back(entry->path().filename());
  }
  std::vector<fs::path>& files = projects.empty() ? exported : projects;
  std::ranges::sort(files);
  return files;
}

// Object types, which classes replaced in Tiled 1.9, call their members properties.
const MapJson& members_of(const MapJson& type) {
  return list_in(type, type.contains("members") ? "members" : "properties");
}

// A map spells it in lower case, and a project does not.
std::string custom_type_of(const MapJson& property) {
  return text_in(property, property.contains("propertyType") ? "propertyType" : "propertytype");
}

bool has_use(const MapJson& type, std::initializer_list<std::string_view> uses) {
  const MapJson& listed = list_in(type, "useAs");
  return !type.contains("useAs") || std::ranges::any_of(listed, [&](const MapJson& use) {
    return std::ranges::find(uses, text_of_value(use)) != uses.end();
  });
}

// An enum is stored as its names, as the index of one, or with a bit for each.
std::string enum_text(const MapJson& type, const std::string& stored) {
  const std::optional<double> number = parse_number(stored);
  if (!number || text_in(type, "storageType") != "int" || !(*number >= 0 && *number < 1U << 31U)) return stored;
  const MapJson& names = list_in(type, "values");
  const auto value = static_cast<std::size_t>(*number);
  if (text_in(type, "valuesAsFlags") != "true") return value < names.size() ? text_of_value(names[value]) : stored;
  std::vector<std::string> chosen;
  for (std::size_t bit = 0; bit < names.size() && bit < most_enum_flags; ++bit) {
    if ((value >> bit & 1U) != 0) chosen.push_back(text_of_value(names[bit]));
  }
  return fmt::format("{}", fmt::join(chosen, ","));
}

// Whether the value of a property such as `terrainType` says what its owner is. That of `immuneTo` does not.
bool names_a_sort(const std::string& key) {
  constexpr std::array<std::string_view, 10> sorts{"type",   "kind",    "class",    "role",  "terrain",
                                                   "ground", "surface", "material", "flags", "tags"};
  const std::vector<std::string> words = words_in_name(key);
  constexpr std::array<std::string_view, 6> owners{"tile", "object", "terrain", "ground", "surface", "collision"};
  return !words.empty() && std::ranges::count(sorts, words.back()) > 0 &&
         (words.size() == 1 || std::ranges::count(owners, words.front()) > 0);
}

void require_value_of_type(const std::string& name, const std::string& type, const MapJson& value) {
  const std::string text = lower_case(text_of_value(value));
  const bool is_number = type == "int" || type == "float";
  if (value.is_null() ? type.empty() || type == "string" || type == "color" || type == "file"
                      : !is_number && type != "bool")
    return;
  if (parse_number(text) || (type == "bool" && (text == "true" || text == "false"))) return;
  throw InputError(fmt::format("its property '{}' is {}, which is no {}", name, quoted_value(value), type));
}

}  // namespace

// A property, or a member of one, that is yet to be resolved.
struct TiledClasses::Property {
  std::string name;
  const MapJson* declaration;  // gives its type
  const MapJson* value;
  int depth = 0;
  std::string owner{};  // the name of the property that it is a member of
};

std::vector<fs::path> tiled_class_files_of(const fs::path& map) {
  std::error_code ignored;
  fs::path folder = fs::weakly_canonical(fs::absolute(map, ignored).parent_path(), ignored);
  for (fs::path climb;; climb /= "..", folder = folder.parent_path()) {
    std::vector<fs::path> files = class_files_in(folder);
    for (fs::path& file : files) file = climb / file;
    // What lies above a repository is another project's.
    if (!files.empty() || fs::exists(folder / ".git", ignored) || folder == folder.parent_path()) return files;
  }
}

// Tiled 1.9 called an object's or a tile's `type` its `class`. Before 1.2, JSON had the properties as an object.
void TiledProperties::add(const MapJson& owner) {
  if (owner.contains("name")) name = text_in(owner, "name");
  for (const char* key : {"type", "class"}) {
    if (!text_in(owner, key).empty()) kind = text_in(owner, key);
  }
  const MapJson& properties = member(owner, "properties");
  for (const auto& item : properties.items()) {
    if (properties.is_object()) values[item.key()] = {{"value", item.value()}};
    if (properties.is_array()) values[text_in(item.value(), "name")] = item.value();
  }
}

void TiledClasses::add_types(const fs::path& file, bool is_named) {
  const std::string name = file.filename().string();
  with_error_context(fmt::format("the classes in '{}'", name), [&] {
    const MapJson json = parse_tiled(read_bytes(file), file);
    if (is_named && !json.is_array() && !json.contains("propertyTypes") && !json.contains("folders"))
      throw InputError("this is no project of Tiled, nor a list of its types");
    for (const MapJson& type : json.is_array() ? json : list_in(json, "propertyTypes"))
      types_.emplace(text_in(type, "name"), CustomType{type, name});
    files_.push_back(name);
    const std::string older = text_in(json, "objectTypesFile");
    if (older.empty()) return;
    const fs::path path = referenced_file(file, older, source_.rules);
    with_error_context(fmt::format("its object types '{}'", older), [&] {
      for (const MapJson& type : parse_tiled(read_bytes(path), path)) {
        if (!types_.contains(text_in(type, "name"))) types_.emplace(text_in(type, "name"), CustomType{type, name});
      }
    });
  });
}

void TiledClasses::load() {
  is_loaded_ = true;
  const std::string& named = source_.rules.grid.classes_file;
  if (!named.empty()) return add_types(referenced_file(source_.file, named, source_.rules), true);
  for (const fs::path& file : tiled_class_files_of(source_.file)) add_types(source_.file.parent_path() / file, false);
}

const MapJson& TiledClasses::type_called(const std::string& name, std::initializer_list<std::string_view> uses) {
  static const MapJson none;
  if (name.empty()) return none;
  if (!is_loaded_) load();
  const CustomType* found = nullptr;
  for (auto [entry, end] = types_.equal_range(name); entry != end; ++entry) {
    const CustomType& type = entry->second;
    if (!has_use(type.json, uses)) continue;
    if (found == nullptr) found = &type;
    if (found->file != type.file && members_of(found->json) != members_of(type.json)) {
      throw InputError(
          fmt::format(R"('{}' and '{}' give the class '{}' different defaults; name one in grid.classes_file)",
                      found->file, type.file, name));
    }
  }
  if (files_.empty()) missing_.insert(name);
  return found == nullptr ? none : found->json;
}

void TiledClasses::add_members(const Property& property, std::vector<Property>& pending, Labels& labels) {
  static const MapJson untyped;
  require_within(nesting_limit, property.depth);
  const std::string name = custom_type_of(*property.declaration);
  const MapJson& type = type_called(name, {"property"});
  if (type.is_null() && !name.empty()) {
    labels.lacks_defaults = true;
    missing_.insert(name);
  }
  std::set<std::string> declared;
  for (const MapJson& declaration : members_of(type)) {
    const std::string& key = *declared.insert(text_in(declaration, "name")).first;
    const bool is_set = property.value->contains(key);
    pending.push_back({key, &declaration, is_set ? &property.value->at(key) : &member(declaration, "value"),
                       property.depth + 1, property.name});
  }
  for (const auto& item : property.value->items()) {
    if (property.value->is_object() && !declared.contains(item.key()))
      pending.push_back({item.key(), &untyped, &item.value(), property.depth + 1, property.name});
  }
}

void TiledClasses::add_value(const Property& property, bool is_nameless, ResolvedProperties& resolved) {
  const std::string key = normalized_name(property.name);
  std::vector<std::string> texts;
  const auto add = [&](const MapJson& declaration, const MapJson& value) {
    const std::string type = text_in(declaration, "type");
    require_value_of_type(property.name, type, value);
    texts.push_back(enum_text(type_called(custom_type_of(declaration), {"property"}), text_of_value(value)));
    if (type != "object") return;
    if (texts.back() != "0" && !is_naming_extra(key)) resolved.refers_to.push_back(texts.back());
    if (texts.back() != "0") resolved.labels.references[key].push_back(texts.back());
    if (is_naming_extra(key) || key == "needs") texts.pop_back();
  };
  if (property.value->is_array()) {
    for (const MapJson& item : *property.value) add(item, item.is_object() ? member(item, "value") : item);
  } else {
    add(*property.declaration, *property.value);
  }
  const std::string text = fmt::format("{}", fmt::join(texts, ","));
  Labels& labels = resolved.labels;
  // The members of a class `grants` are settings of the body, and no properties of the key.
  if (normalized_name(property.owner) == "grants") {
    labels.properties["grants"] += fmt::format("{}={},", property.name, text);
    return;
  }
  // `collision.enabled` is `collision`.
  const bool is_switch = property.depth > 0 && (lower_case(property.name) == "enabled");
  const auto [entry, is_new] =
      labels.properties.emplace(normalized_name(is_switch ? property.owner : property.name), text);
  if (is_switch && entry->second.empty()) entry->second = text;
  const bool is_enum = !custom_type_of(*property.declaration).empty();
  if (is_new && (is_enum || is_nameless) && names_a_sort(property.name) && !parse_number(text)) {
    for (const std::string_view tag : split(text, ",")) labels.add_tag(std::string(trimmed(tag)));
  }
}

ResolvedProperties TiledClasses::resolve(const TiledProperties& stated, std::initializer_list<std::string_view> uses) {
  ResolvedProperties resolved{{stated.name, stated.kind}};
  std::vector<Property> pending;
  for (const auto& [name, json] : stated.values) pending.push_back({name, &json, &member(json, "value")});
  for (const MapJson& json : members_of(type_called(stated.kind, uses))) {
    if (!stated.values.contains(text_in(json, "name")))
      pending.push_back({text_in(json, "name"), &json, &member(json, "value")});
  }
  resolved.labels.lacks_defaults = !stated.kind.empty() && files_.empty();
  // Breadth first, so that the outermost of several properties of one name counts.
  for (std::size_t next = 0; next < pending.size(); ++next) {
    require_within(property_limit, ++resolved_count_);
    require_within(instance_limit, static_cast<double>(pending.size()));
    const Property property = pending[next];
    if (property.value->is_object() || text_in(*property.declaration, "type") == "class") {
      resolved.labels.properties.emplace(normalized_name(property.name), "");
      add_members(property, pending, resolved.labels);
    } else {
      add_value(property, stated.name.empty() && stated.kind.empty(), resolved);
    }
  }
  return resolved;
}

std::vector<std::string> TiledClasses::notes() const {
  std::vector<std::string> notes;
  if (!files_.empty()) notes.push_back(fmt::format("the defaults of classes are from {}", fmt::join(files_, ", ")));
  if (missing_.empty()) return notes;
  std::vector<std::string> names(missing_.begin(), missing_.end());
  names.resize(std::min(names.size(), max_classes_listed));
  notes.push_back(
      fmt::format("no definition was found of '{}'{}; if a project of Tiled gives such classes defaults, "
                  "name it in grid.classes_file",
                  fmt::join(names, "', '"), names.size() < missing_.size() ? " and more" : ""));
  return notes;
}

}  // namespace levelproof
