// The keys of `[streaming]`, and their ranges.
#pragma once

#include "level/profile/profile_keys.h"

namespace levelproof {

using StreamingKey = NumberKey<Streaming>;

inline constexpr std::array streaming_keys{
    StreamingKey{"journey", &Streaming::journey, {10, 1e6, "m"}},
    StreamingKey{"rings", &Streaming::rings, {1, 16, "rings", true}},
    StreamingKey{"cache", &Streaming::cache, {0, 10'000, "chunks", true}},
    StreamingKey{"chunk_size", &Streaming::chunk_size, {0, 4096, "m"}},
    StreamingKey{"details", &Streaming::details, {1, 8, "levels", true}},
    StreamingKey{"seam_tolerance", &Streaming::seam_tolerance, {0.001, 100, "m"}},
    StreamingKey{"foot_tolerance", &Streaming::foot_tolerance, {0.001, 100, "m"}},
    StreamingKey{"enemies", &Streaming::enemies, {0, 64, "enemies", true}},
    StreamingKey{"enemy_interval", &Streaming::enemy_interval, {0.1, 3600, "s"}},
    StreamingKey{"seed", &Streaming::seed, {0, 1e15, "", true}},
};

}  // namespace levelproof
