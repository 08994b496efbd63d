#include "level/profile/device.h"

#include <toml++/toml.h>

#include <sstream>

namespace levelproof {
namespace {

constexpr double min_field_of_view_deg = 1;
constexpr double min_aspect = 0.1;

}  // namespace

std::map<std::string, std::string_view> built_in_devices() {
  return {
#include "built_in_devices.inc"
  };
}

void validate(const Device& device) {
  if (device.name.empty()) throw InputError("device.name is empty");
  require_all_in_range("device", device_keys, device);
  if ((device.field_of_view > 0 && device.field_of_view < min_field_of_view_deg) ||
      (device.aspect > 0 && device.aspect < min_aspect))
    throw InputError(
        "device.field_of_view must be at least 1 degree and device.aspect at least 0.1, or 0 for the camera's");
  if (device.model) require_all_in_range("device.model", model_keys, *device.model);
}

std::string to_toml(const Device& device) {
  toml::table table{{"name", device.name}, {"culling", culling_names.at(static_cast<std::size_t>(device.culling))}};
  for (const DeviceKey& key : device_keys) {
    if (device.*key.field != Device{}.*key.field) table.insert(key.name, device.*key.field);
  }
  for (const auto& [name, field] : device_flags) table.insert(name, device.*field);
  toml::table sources;
  for (const auto& [key, source] : device.sources) sources.insert(key, source);
  table.insert("sources", sources);
  if (device.model) {
    toml::table model;
    for (const ModelKey& key : model_keys) model.insert(key.name, *device.model.*key.field);
    table.insert("model", model);
  }
  std::ostringstream text;
  text << toml::toml_formatter(toml::table{{"format", profile_format}, {"device", table}},
                               toml::format_flags::allow_unicode_strings)
       << '\n';
  return text.str();
}

}  // namespace levelproof
