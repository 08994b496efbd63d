// Writes the output folder of `bake`. It replaces only files that an earlier bake put there.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace levelproof {

inline constexpr const char* baked_level_name = "baked.glb";
inline constexpr const char* bake_record_name = "lightmaps.json";

[[nodiscard]] std::string atlas_name(std::size_t atlas);

// Both throw InputError.
void refuse_to_overwrite(const std::filesystem::path& folder, const std::filesystem::path& level, std::size_t atlases);
void write_bake(const std::filesystem::path& folder, const std::string& glb, const std::vector<std::string>& pngs,
                const std::string& record);

}  // namespace levelproof
