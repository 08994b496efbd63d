#include "app/chunk_command.h"

#include <fmt/format.h>

#include <random>

#include "app/batch/processes/arguments.h"
#include "app/batch/processes/generator_command.h"
#include "app/batch/processes/process.h"
#include "app/batch/processes/scratch_folder.h"
#include "core/parallel.h"
#include "core/stop_flag.h"
#include "core/text.h"
#include "formats/read_scene.h"
#include "level/naming/colliders.h"
#include "level/naming/frames.h"
#include "sim/streaming/chunk_lattice.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr double chunk_timeout_s = 120;

std::string cause_of(const ProcessResult& result) {
  if (result.ending == Ending::TimedOut) return fmt::format("it took more than {} s", chunk_timeout_s);
  const std::vector<std::string_view> lines = split(result.standard_error, "\r\n");
  return fmt::format("it ended with {} {}{}{}", result.ending == Ending::Exited ? "exit code" : "signal", result.code,
                     lines.empty() ? "" : ": ", lines.empty() ? "" : lines.back());
}

std::vector<ChunkKey> starting_keys() {
  std::vector<ChunkKey> keys;
  for (const int x : {0, -1, 1}) {
    for (const int z : {0, -1, 1}) keys.push_back({x, z});
  }
  return keys;
}

// Runs the command and loads what it writes. Chunk keys are in the command's own numbering.
class ChunkCommand {
 public:
  ChunkCommand(const std::string& text, ImportOptions import, std::stop_token stop)
      : words_(with_error_context("--chunk-cmd", [&] { return split_command(text); })),
        import_(std::move(import)),
        stop_(std::move(stop)) {
    for (const char* placeholder : {"{x}", "{z}", "{out}"}) {
      if (text.find(placeholder) == std::string::npos) throw InputError("--chunk-cmd needs {x}, {z} and {out}");
    }
  }

  // What is solid is one rule for the whole world. If it is only colliders in any chunk round the start, it is so in
  // all, even in those that have none.
  void choose_solids(int threads) {
    const Solidity solid = rules().solid;
    only_colliders_ = solid == Solidity::Colliders;
    if (solid == Solidity::Auto)
      only_colliders_ = std::ranges::any_of(load(starting_keys(), threads), &LoadedChunk::asks_for_colliders);
  }

  [[nodiscard]] std::vector<Level> make(std::span<const ChunkKey> keys, int threads) const {
    std::vector<Level> levels;
    for (LoadedChunk& chunk : load(keys, threads)) {
      if (chunk.asks_for_colliders) {
        chunk.level.doubts.push_back(
            {.code = "fall-through",
             .message = "it has colliders, but the chunks round the start have none and were taken for solid; set "
                        "import.solid to \"colliders\" or \"all\"",
             .kind = DoubtKind::Ambiguous});
      }
      levels.push_back(std::move(chunk.level));
    }
    return levels;
  }

 private:
  struct LoadedChunk {
    Level level;
    bool asks_for_colliders = false;  // only its colliders are solid, which is not the rule of the world
  };

  [[nodiscard]] const ImportRules& rules() const { return import_.rules ? *import_.rules : default_import_rules(); }

  [[nodiscard]] std::vector<LoadedChunk> load(std::span<const ChunkKey> keys, int threads) const {
    const ScratchFolder scratch(fs::temp_directory_path() / fmt::format("levelproof-chunks-{:08x}{:08x}",
                                                                        std::random_device()(),
                                                                        std::random_device()()));
    const std::vector<ProcessResult> results = run(keys, threads, scratch.path());
    std::vector<LoadedChunk> chunks(keys.size());
    parallel_for(static_cast<int>(keys.size()), threads, [&](int i) {
      chunks[i] = with_error_context("--chunk-cmd for " + ChunkSupply().name_of(keys[i]), [&] {
        if (!has_succeeded(results[i])) throw InputError(cause_of(results[i]));
        return read(scratch.path() / std::to_string(i));
      });
    });
    return chunks;
  }

  [[nodiscard]] std::vector<ProcessResult> run(std::span<const ChunkKey> keys, int threads,
                                               const fs::path& scratch) const {
    std::vector<ProcessResult> results(keys.size());
    ProcessPool pool;
    bool has_failed = false;
    for (std::size_t next = 0; (next < keys.size() && !has_failed) || pool.running() > 0;) {
      for (; next < keys.size() && !has_failed && pool.running() < threads; ++next) {
        const auto keep = [&, next](const ProcessResult& result) {
          results[next] = result;
          has_failed = has_failed || !has_succeeded(result);
        };
        pool.start({arguments_for(keys[next], scratch / std::to_string(next)), chunk_timeout_s, 0, {}, keep});
      }
      if (!pool.wait() || stop_.stop_requested()) throw Stopped();
    }
    return results;
  }

  [[nodiscard]] std::vector<std::string> arguments_for(const ChunkKey& key, const fs::path& folder) const {
    make_folder(folder);
    const std::map<std::string, std::string> values{{"x", std::to_string(key.x)},
                                                    {"z", std::to_string(key.z)},
                                                    {"lod", std::to_string(key.detail)},
                                                    {"out", (folder / "chunk.glb").string()}};
    std::vector<std::string> arguments = words_;
    for (std::string& word : arguments) word = filled_in(word, values);
    return arguments;
  }

  // The command can write another format by adding an extension, as in `{out}.png`.
  [[nodiscard]] LoadedChunk read(const fs::path& folder) const {
    fs::path file = level_written_in(folder, "chunk");
    if (file.empty()) {
      const std::vector<fs::path> files(fs::directory_iterator(folder), {});
      if (files.size() != 1) throw InputError("it wrote no level to {out}");
      file = files.front();
    }
    try {
      LoadedChunk chunk;
      chunk.level = load_level(file, import_, [&](Scene& scene) {
        scene.only_colliders = scene.only_colliders || only_colliders_;
        if (only_colliders_ || origin_of(file) == FileOrigin::Map) return;
        Scene copy = scene;
        chunk.asks_for_colliders = plan_colliders(copy, rules()).only_colliders;
      });
      return chunk;
    } catch (const InputError& error) {
      const std::string message = error.what();
      throw InputError(message.starts_with(file.string()) ? "its file" + message.substr(file.string().size())
                                                          : message);
    }
  }

  std::vector<std::string> words_;
  ImportOptions import_;
  std::stop_token stop_;
  bool only_colliders_ = false;
};

void add_chunk(Level& level, Level chunk) {
  const auto materials = static_cast<int>(level.materials.size());
  const int objects = level.meshes.empty() ? 0 : std::ranges::max(level.meshes, {}, &Mesh::object).object + 1;
  for (Material& material : chunk.materials) {
    material.images.clear();
    level.materials.push_back(std::move(material));
  }
  for (Mesh& mesh : chunk.meshes) {
    if (mesh.material >= 0) mesh.material += materials;
    if (mesh.object >= 0) mesh.object += objects;
    mesh.door = mesh.room = mesh.primitive = -1;
    level.meshes.push_back(std::move(mesh));
  }
  std::ranges::copy_if(chunk.volumes, std::back_inserter(level.volumes), [](const Volume& volume) {
    return volume.kind != VolumeKind::Room && volume.kind != VolumeKind::Portal;
  });
}

Level starting_level_of(const std::shared_ptr<const ChunkSupply>& supply, int threads) {
  const std::vector<ChunkKey> keys = starting_keys();
  std::vector<Level> chunks = supply->make(keys, threads);
  Level level{
      .name = std::string(streamed_level_name), .frame = chunks.front().frame, .open_edges = true, .chunks = supply};
  for (std::size_t i = 0; i < keys.size(); ++i) shift(chunks[i], supply->corner_of(keys[i]));
  std::ranges::copy_if(chunks.front().markers, std::back_inserter(level.markers), [](const Marker& marker) {
    return marker.kind == MarkerKind::Spawn && marker.body == player_body;
  });
  for (Level& chunk : chunks) add_chunk(level, std::move(chunk));
  return level;
}

}  // namespace

Level level_of_chunks(const Options& options, const Streaming& settings, const ImportOptions& import) {
  ChunkCommand command(options.chunk_command, import, options.stop);
  const int threads = options.threads > 0 ? options.threads : usable_cores();
  command.choose_solids(threads);
  const std::vector<Level> probes = command.make(std::array<ChunkKey, 3>{{{0, 0}, {1, 0}, {0, 1}}}, threads);
  const ChunkLattice lattice = with_error_context(
      "--chunk-cmd", [&] { return lattice_of(probes[0], probes[1], probes[2], settings.chunk_size); });

  ChunkSupply supply = lattice.supply;
  if (options.chunk_command.find("{lod}") != std::string::npos) supply.details = static_cast<int>(settings.details);
  supply.make = [command, lattice](std::span<const ChunkKey> keys, int workers) {
    std::vector<ChunkKey> own(keys.begin(), keys.end());
    for (ChunkKey& key : own) key = {key.x * lattice.supply.x_sign, key.z * lattice.supply.z_sign, key.detail};
    std::vector<Level> chunks = command.make(own, workers);
    for (std::size_t i = 0; i < keys.size(); ++i)
      shift(chunks[i], -(lattice.is_in_place ? lattice.supply.corner_of(keys[i]) : lattice.supply.origin));
    return chunks;
  };
  Level level = starting_level_of(std::make_shared<const ChunkSupply>(std::move(supply)), threads);
  level.notes.push_back(fmt::format(
      "chunks are {} m across{}, and each is {}", format_number(lattice.supply.size),
      settings.chunk_size > 0 ? "" : " as measured (streaming.chunk_size sets it)",
      lattice.is_in_place ? "written where it lies in the world" : "written at the origin, and moved into place"));
  return level;
}

}  // namespace levelproof
