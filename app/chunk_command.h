// The user's own chunks: `--chunk-cmd`, with `{x} {z} {out}` and maybe `{lod}`.
#pragma once

#include "app/options/options.h"

namespace levelproof {

inline constexpr std::string_view streamed_level_name = "streamed chunks";

// The nine chunks round (0, 0), with a supply of all others. Throws InputError.
[[nodiscard]] Level level_of_chunks(const Options& options, const Streaming& settings, const ImportOptions& import);

}  // namespace levelproof
