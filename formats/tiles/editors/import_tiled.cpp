// Imports a map from the Tiled editor. It parses the JSON form, to which XML is converted first, into a TiledMap.
#include <fmt/core.h>

#include "formats/references.h"
#include "formats/tiles/editors/tiled_data.h"
#include "formats/tiles/editors/tiled_map.h"
#include "formats/tiles/editors/tiled_xml.h"
#include "level/profile/grid_limits.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;
using Tilesets = std::map<std::uint32_t, const TiledTileset*>;

constexpr int corners_of_ellipse = 24;

Vec3 pair_in(const MapJson& json, const char* x, const char* y, const Vec3& fallback = {}) {
  return {number_in(json, x, fallback.x), 0, number_in(json, y, fallback.z)};
}

std::uint32_t tile_number(double value) {
  if (value < 0 || value > std::numeric_limits<std::uint32_t>::max() || value != std::floor(value))
    throw InputError(fmt::format("{} is no tile's number", value));
  return static_cast<std::uint32_t>(value);
}

// Both numbers, or neither.
Vec3 optional_pair_in(const MapJson& json, const char* x, const char* y) {
  return json.contains(x) || json.contains(y) ? Vec3{number_in(json, x), 0, number_in(json, y)} : Vec3{};
}

std::string object_called(const MapJson& json) {
  const std::string id = text_in(json, "id");
  const std::string name = text_in(json, "name");
  return fmt::format("object{}{}", id.empty() ? "" : " " + id, name.empty() ? "" : " '" + name + "'");
}

std::vector<Vec3> points_in(const MapJson& list) {
  require_within(outline_limit, static_cast<double>(list.size()));
  std::vector<Vec3> points;
  for (const MapJson& point : list) points.push_back({number_in(point, "x"), 0, number_in(point, "y")});
  return points;
}

// An ellipse is a box whose corners are wholly round. A capsule's are as round as its shorter side allows.
std::vector<Vec3> rounded_box(const Vec3& size, const Vec3& radii) {
  std::vector<Vec3> points;
  for (int corner = 0; corner < corners_of_ellipse; ++corner) {
    const double angle = 2 * std::numbers::pi * (corner + 0.5) / corners_of_ellipse;
    const Vec3 direction{std::cos(angle), 0, std::sin(angle)};
    points.push_back({(direction.x > 0 ? size.x - radii.x : radii.x) + direction.x * radii.x, 0,
                      (direction.z > 0 ? size.z - radii.z : radii.z) + direction.z * radii.z});
  }
  return points;
}

bool is_set(const MapJson& json, const char* key) {
  const std::string value = text_in(json, key);
  return value == "true" || value == "1";
}

void read_shape(const MapJson& json, TiledObject& object) {
  const Vec3 size = object.size;
  if (json.contains("polygon") || json.contains("polyline")) {
    object.shape = json.contains("polygon") ? TiledShape::Outline : TiledShape::Line;
    object.points = points_in(list_in(json, json.contains("polygon") ? "polygon" : "polyline"));
  } else if (is_set(json, "point") || json.contains("text") || size == Vec3{}) {
    object.shape = TiledShape::Point;
  } else {
    const double least = std::min(size.x, size.z);
    object.shape = TiledShape::Outline;
    object.points = is_set(json, "ellipse")   ? rounded_box(size, size / 2)
                    : is_set(json, "capsule") ? rounded_box(size, Vec3{least, 0, least} / 2)
                                              : footprint_corners({{}, size});
  }
}

TiledObject object_in(const MapJson& json, const Tilesets& tilesets) {
  TiledObject object{.id = text_in(json, "id"),
                     .position = {number_in(json, "x"), 0, number_in(json, "y")},
                     .rotation = number_in(json, "rotation", 0),
                     .size = optional_pair_in(json, "width", "height")};
  if (const std::uint32_t number = tile_number(number_in(json, "gid", 0)); number != 0) {
    object.shape = TiledShape::Tile;
    object.flips = number & ~tile_number_bits;
    std::tie(object.tileset, object.tile) = find_tile(tilesets, number);
  } else {
    read_shape(json, object);
  }
  return object;
}

// An object inherits from its template whatever it does not set itself.
MapJson with_template(const MapJson& json, MapJson model) {
  const std::array shapes{"polygon", "polyline", "ellipse", "capsule", "point", "text"};
  if (std::ranges::any_of(shapes, [&](const char* shape) { return json.contains(shape); })) {
    for (const char* shape : shapes) model.erase(shape);
  }
  model.update(json);
  return model;
}

// Later owners override earlier ones. `stated` begins as that of the object's tile.
void label_object(std::initializer_list<const MapJson*> owners, TiledClasses& classes, TiledObject& object) {
  const TiledProperties none;
  const TiledProperties& of_tile = object.tileset == nullptr ? none : object.tileset->tile(object.tile).stated;
  TiledProperties stated = of_tile;
  for (const MapJson* owner : owners) stated.add(*owner);
  auto [labels, refers_to] = classes.resolve(stated, {"object", stated.kind == of_tile.kind ? "tile" : "object"});
  object.labels = std::move(labels);
  object.refers_to = std::move(refers_to);
}

std::optional<Vec3> anchor_called(std::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") return std::nullopt;
  const auto share = [](bool is_first, bool is_last) { return is_first ? 0 : is_last ? 1 : 0.5; };
  return Vec3{share(alignment.ends_with("left"), alignment.ends_with("right")), 0,
              share(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

void add_tile(const MapJson& json, double number, TiledClasses& classes, TiledTileset& tileset) {
  TiledTile& tile = tileset.tiles.try_emplace(tile_number(number), tileset.plain_tile).first->second;
  with_error_context(fmt::format("tile {}", number), [&] {
    tile.stated.add(json);
    tile.labels = classes.resolve(tile.stated, {"tile"}).labels;
    tile.size = pair_in(json, "width", "height", pair_in(json, "imagewidth", "imageheight", tile.size));
    for (const MapJson& shape : list_in(member(json, "objectgroup"), "objects")) {
      TiledObject object = object_in(shape, {});
      label_object({&shape}, classes, object);
      if (object.shape == TiledShape::Outline || object.shape == TiledShape::Line)
        tile.collision_shapes.push_back(std::move(object));
    }
  });
}

TiledTileset tileset_in(const MapJson& json, TiledClasses& classes) {
  TiledTileset tileset{.plain_tile = {.size = pair_in(json, "tilewidth", "tileheight")},
                       .offset = optional_pair_in(member(json, "tileoffset"), "x", "y"),
                       .anchor = anchor_called(text_in(json, "objectalignment")),
                       .fits_grid = text_in(json, "tilerendersize") == "grid",
                       .keeps_aspect = text_in(json, "fillmode") == "preserve-aspect-fit"};
  if (const MapJson& grid = member(json, "grid"); text_in(grid, "orientation") == "isometric")
    tileset.isometric_grid = Vec3{size_in(grid, "width"), 0, size_in(grid, "height")};
  const MapJson& tiles = member(json, "tiles");
  // Before Tiled 1.2, JSON had tiles by their numbers, and their properties apart.
  for (const auto& item : tiles.items())
    add_tile(item.value(), tiles.is_array() ? number_in(item.value(), "id") : parse_number(item.key()).value_or(-1),
             classes, tileset);
  for (const auto& item : member(json, "tileproperties").items())
    add_tile({{"properties", item.value()}}, parse_number(item.key()).value_or(-1), classes, tileset);
  return tileset;
}

TiledChunk chunk_in(const MapJson& json, const MapJson& layer) {
  const Vec3 corner = &json == &layer ? pair_in(json, "x", "y") : Vec3{number_in(json, "x"), 0, number_in(json, "y")};
  const CellRect first = cells_under({corner, corner});
  TiledChunk chunk{{first.column, first.row, count_in(json, "width"), count_in(json, "height")}, {}};
  const std::size_t count = static_cast<std::size_t>(chunk.cells.columns) * chunk.cells.rows;
  const MapJson& data = member(json, "data");
  const std::string encoding = text_in(layer, "encoding");
  if (!data.is_string()) {
    require_tile_count(list_in(json, "data").size(), count);
    chunk.tiles.reserve(count);
    for (const MapJson& tile : data) {
      if (!tile.is_number()) refuse_tile(quoted_value(tile), chunk.tiles.size(), chunk.cells.columns);
      chunk.tiles.push_back(tile_number(tile.get<double>()));
    }
  } else if (encoding == "base64") {
    chunk.tiles = tiles_from_base64(data.get_ref<const std::string&>(), text_in(layer, "compression"), count);
  } else if (encoding == "csv" || encoding.empty()) {
    chunk.tiles = tiles_from_csv(data.get_ref<const std::string&>(), chunk.cells.columns, count);
  } else {
    throw InputError(fmt::format("its encoding is '{}', and only csv and base64 are known", encoding));
  }
  return chunk;
}

class TiledReader {
 public:
  explicit TiledReader(const LevelSource& source) : source_(source), classes_(source) {}

  TiledMap read(const MapJson& json) {
    const std::string orientation = text_in(json, "orientation");
    map_.is_isometric = orientation == "isometric";
    if (!map_.is_isometric && orientation != "orthogonal" && !orientation.empty())
      throw InputError(fmt::format("the map is {}, and only orthogonal and isometric maps can be read", orientation));
    map_.tile_size = {size_in(json, "tilewidth"), 0, size_in(json, "tileheight")};
    if (!is_set(json, "infinite")) {
      map_.cells = CellRect{0, 0, count_in(json, "width"), count_in(json, "height")};
      require_within(cell_limit, static_cast<double>(map_.cells->columns) * map_.cells->rows);
    }
    map_.labels = labels_of(json, "map");
    find_layers(json, {});
    for (const MapJson& tileset : list_in(json, "tilesets")) add_tileset(tileset, source_.file, map_.tilesets);
    for (std::size_t i = 0; i < layer_jsons_.size(); ++i) {
      TiledLayer& layer = map_.layers[i];
      with_error_context(fmt::format("layer '{}'", layer.labels.front().name),
                         [&] { fill_layer(*layer_jsons_[i], layer); });
    }
    map_.notes = classes_.notes();
    return std::move(map_);
  }

 private:
  struct Template {
    MapJson object;
    Tilesets tilesets;
  };

  // The `type` of a map or a layer is not its class.
  Labels labels_of(const MapJson& json, std::string_view use) {
    TiledProperties stated;
    stated.add(json);
    stated.kind = text_in(json, "class");
    return classes_.resolve(stated, {use}).labels;
  }

  // An infinite map's layer has chunks, or nothing. Any other is its own one chunk.
  [[nodiscard]] std::vector<const MapJson*> chunks_of(const MapJson& layer) const {
    if (text_in(layer, "type") != "tilelayer") return {};
    if (map_.cells && !layer.contains("chunks")) return {&layer};
    std::vector<const MapJson*> chunks;
    for (const MapJson& chunk : list_in(layer, "chunks")) chunks.push_back(&chunk);
    if (chunks.empty() && member(layer, "data").is_array() && !member(layer, "data").empty()) chunks.push_back(&layer);
    return chunks;
  }

  // Flattens the layer groups, and counts their tiles so that too many are refused before any is unpacked.
  // NOLINTNEXTLINE(misc-no-recursion): both parsers limit nesting.
  void find_layers(const MapJson& group, const TiledLayer& above) {
    for (const MapJson& json : list_in(group, "layers")) {
      TiledLayer layer{above.labels};
      with_error_context(fmt::format("layer '{}'", text_in(json, "name")), [&] {
        layer.offset = above.offset + pair_in(json, "offsetx", "offsety");
        map_.has_parallax = map_.has_parallax || number_in(json, "parallaxx", 1) != 1;
        layer.labels.insert(layer.labels.begin(), labels_of(json, "layer"));
        for (const MapJson* chunk : chunks_of(json))
          require_within(tile_limit,
                         tiles_ += static_cast<double>(count_in(*chunk, "width")) * count_in(*chunk, "height"));
      });
      require_within(instance_limit, labels_ += static_cast<double>(layer.labels.size()));
      if (json.contains("layers")) {
        find_layers(json, layer);
        continue;
      }
      map_.layers.push_back(std::move(layer));
      layer_jsons_.push_back(&json);
    }
  }

  void fill_layer(const MapJson& json, TiledLayer& layer) {
    for (const MapJson* chunk : chunks_of(json)) layer.chunks.push_back(chunk_in(*chunk, json));
    for (const MapJson& object : list_in(json, "objects"))
      layer.objects.push_back(with_error_context(object_called(object), [&] { return placed_object(object); }));
  }

  TiledObject placed_object(const MapJson& json) {
    if (!json.contains("template")) {
      TiledObject object = object_in(json, map_.tilesets);
      label_object({&json}, classes_, object);
      return object;
    }
    const Template& model = template_called(text_in(json, "template"));
    TiledObject object =
        object_in(with_template(json, model.object), json.contains("gid") ? map_.tilesets : model.tilesets);
    require_within(triangle_limit, template_corners_ += static_cast<double>(object.points.size()));
    label_object({&model.object, &json}, classes_, object);
    return object;
  }

  const Template& template_called(const std::string& name) {
    if (const auto known = templates_.find(name); known != templates_.end()) return known->second;
    const fs::path file = referenced_file(source_.file, name, source_.rules);
    return *with_error_context(fmt::format("its template '{}'", name), [&] {
      const MapJson json = parse_tiled(read_bytes(file), file);
      if (!member(json, "object").is_object()) throw InputError("this is not a template");
      Template& model = templates_.emplace(name, Template{member(json, "object"), {}}).first->second;
      if (json.contains("tileset")) add_tileset(member(json, "tileset"), file, model.tilesets);
      return &model;
    });
  }

  const TiledTileset* keep(TiledTileset tileset) {
    return map_.all_tilesets.emplace_back(std::make_unique<TiledTileset>(std::move(tileset))).get();
  }

  void add_tileset(const MapJson& json, const fs::path& from, Tilesets& tilesets) {
    const std::string name = text_in(json, "source");
    const TiledTileset*& tileset =
        tilesets[tile_number(number_in(json, "firstgid", tilesets.empty() ? std::optional(1.0) : std::nullopt))];
    // Tilesets under `:/` are built into Tiled, and have no walls.
    if (name.empty() || name.starts_with(":/") || name.starts_with("qrc:")) {
      tileset = with_error_context(fmt::format("its tileset '{}'", text_in(json, "name")),
                                   [&] { return keep(tileset_in(json, classes_)); });
      return;
    }
    const fs::path file = referenced_file(from, name, source_.rules).lexically_normal();
    const TiledTileset*& known = external_tilesets_[file];
    if (known == nullptr) {
      known = with_error_context(fmt::format("its tileset '{}'", name), [&] {
        const MapJson stored = parse_tiled(read_bytes(referenced_file(from, name, source_.rules)), file);
        if (!stored.contains("tilewidth") || stored.contains("layers") || stored.contains("tilesets"))
          throw InputError("this is not a tileset");
        return keep(tileset_in(stored, classes_));
      });
    }
    tileset = known;
  }

  const LevelSource& source_;
  TiledClasses classes_;
  TiledMap map_;
  std::vector<const MapJson*> layer_jsons_;  // by layer
  std::map<std::string, Template> templates_;
  std::map<fs::path, const TiledTileset*> external_tilesets_;
  double tiles_ = 0;
  double labels_ = 0;
  double template_corners_ = 0;
};

}  // namespace

std::pair<const TiledTileset*, std::uint32_t> find_tile(const Tilesets& tilesets, std::uint32_t number) {
  static const TiledTileset none;
  number &= tile_number_bits;
  const auto after = tilesets.upper_bound(number);
  if (after == tilesets.begin()) return {&none, number};
  return {std::prev(after)->second, number - std::prev(after)->first};
}

Scene tiled_scene(const MapJson& map, const LevelSource& source) {
  const std::string type = text_in(map, "type");
  if (type == "tileset" || type == "template") throw InputError(fmt::format("this is a {} of Tiled, not a map", type));
  if (type != "map" && !map.contains("layers")) throw InputError("this is not a map of Tiled");
  return build_tiled_scene(TiledReader(source).read(map), source);
}

Scene import_tiled(const LevelSource& source) { return tiled_scene(parse_tiled(source.bytes, source.file), source); }

}  // namespace levelproof
