// Implements `calibrate`, which fits a device's frame-time model to captured frames and writes the device's file.
#include <fmt/core.h>

#include "app/commands/captures.h"
#include "app/commands/commands.h"
#include "app/files.h"
#include "core/text.h"
#include "level/profile/device.h"
#include "metrics/statistics/frame_fit.h"
#include "reports/json/json_values.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

std::vector<TimedView> timed_views(const Level& level, const Profile& profile, const std::string& file) {
  const std::vector<Capture> captures = read_captures(decode_text(read_bytes(file)), level.frame);
  const Workspace workspace(level, profile, 1);
  const Renderables renderables(level, profile, workspace.doors(Doors::Unlocked));
  ViewCounter counter(renderables, profile.devices.front(), profile.camera);
  std::vector<TimedView> views;
  views.reserve(captures.size());
  for (const Capture& capture : captures) views.push_back({counter.cost_of(capture.pose), capture.frame_ms});
  return views;
}

// The model is valid only for the lens that it was fitted with. The default device's estimated limits are dropped.
Device calibrated(const Profile& profile, const FrameFit& fit, std::size_t rows, const fs::path& out) {
  Device device = profile.devices.front();
  if (device.name == default_device) {
    device.name = out.stem().string();
    for (const DeviceKey& key : device_keys) {
      const auto source = device.sources.find(std::string(key.name));
      if (source == device.sources.end() || source->second != estimated) continue;
      device.*key.field = Device{}.*key.field;
      device.sources.erase(source);
    }
  }
  const Lens lens = lens_of(device, profile.camera);
  device.field_of_view = lens.field_of_view;
  device.aspect = lens.aspect;
  device.model = fit.model;
  device.sources["model"] = fmt::format("fitted to {} captured frames", rows);
  return device;
}

void print_fit(const Options& options, const Device& device, const FrameFit& fit, std::size_t rows) {
  if (options.json) {
    Json model;
    for (const ModelKey& key : model_keys) model[std::string(key.name)] = rounded(fit.model.*key.field, 1e6);
    fmt::print("{}\n", json_text({{"format", 1},
                                  {"device", device.name},
                                  {"rows", rows},
                                  {"model", model},
                                  {"error_percent", rounded(fit.error_percent)},
                                  {"plain_error_ms", rounded(fit.plain_error_ms)}}));
    return;
  }
  const FrameModel& model = fit.model;
  fmt::print(
      "a frame takes {:.3g} ms, and {:.3g} for a draw call, {:.3g} for a million triangles, {:.3g} for a light on a "
      "mesh, "
      "{:.3g} for a transparent mesh\n",
      model.base_ms, model.draw_call_ms, model.million_triangles_ms, model.light_ms, model.transparent_mesh_ms);
  fmt::print("cross-validated error: {:.2f} ms ({:.1f}%) over {} frames; their median alone is off by {:.2f} ms\n",
             model.error_ms, fit.error_percent, rows, fit.plain_error_ms);
  fmt::print("it holds for {} culling, and up to about {:.0f} draw calls and {:.0f} triangles\n",
             culling_names.at(static_cast<std::size_t>(device.culling)), model.most_draw_calls, model.most_triangles);
  if (device.target_fps <= 0)
    fmt::print("the device has no target; set device.target_fps to hold frame times against one\n");
  fmt::print("device: {}\n", printable(options.out));
}

}  // namespace

ExitCode run_calibrate(const Options& options) {
  if (options.devices.size() > 1)
    throw InputError("--device may be given only once here: the captures are from one device");
  const Profile profile = profile_of(options);
  const Level level = level_of(options, profile);
  const std::vector<TimedView> views =
      with_error_context(options.captures, [&] { return timed_views(level, profile, options.captures); });
  const FrameFit fit = with_error_context(options.captures, [&] { return fit_frame_model(views); });
  const Device device = calibrated(profile, fit, views.size(), options.out);
  write_file(options.out, to_toml(device));
  print_fit(options, device, fit, views.size());
  return ExitPass;
}

}  // namespace levelproof
