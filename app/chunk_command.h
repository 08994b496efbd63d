// Builds a streamed world from the user's `--chunk-cmd`, a command with `{x}`, `{z}`, `{out}` and optionally `{lod}`.
#pragma once

#include "app/options/options.h"

namespace levelproof {

inline constexpr std::string_view streamed_level_name = "streamed chunks";

// The nine chunks around (0, 0), with a ChunkSupply for all others. Throws InputError.
[[nodiscard]] Level level_of_chunks(const Options& options, const Streaming& settings, const ImportOptions& import);

}  // namespace levelproof
