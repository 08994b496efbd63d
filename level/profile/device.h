// Lists the keys and ranges of a device's settings, embeds the built-in devices, and writes a device as TOML.
#pragma once

#include "level/profile/profile_keys.h"

namespace levelproof {

using DeviceKey = NumberKey<Device>;
using ModelKey = NumberKey<FrameModel>;

inline constexpr std::string_view default_device = "default";
// The entry in `Device::sources` for a figure that nobody published or measured.
inline constexpr std::string_view estimated = "estimate";

inline constexpr std::array<std::string_view, 3> culling_names{"frustum", "portals", "occlusion"};

inline constexpr std::array device_keys{
    DeviceKey{"field_of_view", &Device::field_of_view, {0, 170, "degrees"}},
    DeviceKey{"aspect", &Device::aspect, {0, 10, "widths over a height"}},
    DeviceKey{"far_plane", &Device::far_plane, {1, infinity, "m"}},
    DeviceKey{"shadow_passes", &Device::shadow_passes, {0, 64, "passes"}},
    DeviceKey{"texture_bits", &Device::texture_bits, {0.5, 128, "bits a pixel"}},
    DeviceKey{"target_fps", &Device::target_fps, {0, 1000, "frames a second"}},
    DeviceKey{"draw_calls", &Device::draw_calls, {0, infinity, "draw calls"}},
    DeviceKey{"triangles", &Device::triangles, {0, infinity, "triangles"}},
    DeviceKey{"vertices", &Device::vertices, {0, infinity, "vertices"}},
    DeviceKey{"lights_per_mesh", &Device::lights_per_mesh, {0, infinity, "lights"}},
    DeviceKey{"creatures", &Device::creatures, {0, infinity, "creatures"}},
    DeviceKey{"transparent_layers", &Device::transparent_layers, {0, infinity, "layers"}},
    DeviceKey{"texture_size", &Device::texture_size, {0, infinity, "pixels"}},
    DeviceKey{"mesh_memory_mb", &Device::mesh_memory_mb, {0, infinity, "MB"}},
    DeviceKey{"texture_memory_mb", &Device::texture_memory_mb, {0, infinity, "MB"}},
    DeviceKey{"lightmap_memory_mb", &Device::lightmap_memory_mb, {0, infinity, "MB"}},
    DeviceKey{"loading_triangles", &Device::loading_triangles, {1, infinity, "triangles a second"}},
};

inline constexpr std::array<std::pair<std::string_view, bool Device::*>, 3> device_flags{
    {{"stereo", &Device::stereo}, {"static_batching", &Device::static_batching}, {"instancing", &Device::instancing}}};

inline constexpr std::array model_keys{
    ModelKey{"base_ms", &FrameModel::base_ms, {0, 1e6, "ms"}},
    ModelKey{"draw_call_ms", &FrameModel::draw_call_ms, {0, 1e6, "ms"}},
    ModelKey{"million_triangles_ms", &FrameModel::million_triangles_ms, {0, 1e9, "ms"}},
    ModelKey{"light_ms", &FrameModel::light_ms, {0, 1e6, "ms"}},
    ModelKey{"transparent_mesh_ms", &FrameModel::transparent_mesh_ms, {0, 1e6, "ms"}},
    ModelKey{"error_ms", &FrameModel::error_ms, {0, 1e6, "ms"}},
    ModelKey{"most_draw_calls", &FrameModel::most_draw_calls, {0, infinity, "draw calls"}},
    ModelKey{"most_triangles", &FrameModel::most_triangles, {0, infinity, "triangles"}},
    ModelKey{"most_lights", &FrameModel::most_lights, {0, infinity, "lights"}},
    ModelKey{"most_transparent_meshes", &FrameModel::most_transparent_meshes, {0, infinity, "transparent meshes"}},
};

// The text of each file in devices/, by name.
[[nodiscard]] std::map<std::string, std::string_view> built_in_devices();

// Throws InputError if a value is out of range.
void validate(const Device& device);

// Returns the text of a file that `--device` can read.
[[nodiscard]] std::string to_toml(const Device& device);

}  // namespace levelproof
