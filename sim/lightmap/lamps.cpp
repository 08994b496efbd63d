#include "sim/lightmap/lamps.h"

namespace levelproof::lightmap {
namespace {

constexpr double nearest_m = 0.01;
constexpr double min_cone_blend = 0.001;
// A lamp with no range would otherwise cost a shadow ray at every texel of the level.
constexpr double faintest_lx = 1e-4;

Rgb power_of(const Light& lamp) { return Rgb{lamp.color[0], lamp.color[1], lamp.color[2]} * lamp.intensity; }

double cone_share(const Light& lamp, const Vec3& toward) {
  if (lamp.kind != LightKind::Spot) return 1;
  const double outer = std::cos(radians(lamp.outer_cone));
  const double blend = std::max(min_cone_blend, std::cos(radians(lamp.inner_cone)) - outer);
  return square(std::clamp((-dot(toward, lamp.direction) - outer) / blend, 0.0, 1.0));
}

}  // namespace

Beam beam_of(const Light& lamp, const Vec3& point, double sky_distance) {
  if (lamp.kind == LightKind::Directional)
    return {power_of(lamp), -lamp.direction, point - lamp.direction * sky_distance};
  const double apart = std::max(distance(lamp.position, point), nearest_m);
  const Vec3 toward = (lamp.position - point) / apart;
  const double fade = std::max(0.0, 1 - square(square(apart / lamp.range)));
  // It stops short, so that a lamp which lies in a ceiling is not shaded by it.
  return {power_of(lamp) * (fade * cone_share(lamp, toward) / square(apart)), toward,
          lamp.position - toward * nearest_m};
}

double reach_of(const Light& lamp, double min_lx) {
  const double power = brightness_of(power_of(lamp));
  if (!(power > 0)) return 0;
  if (lamp.kind == LightKind::Directional) return power < min_lx ? 0 : infinity;
  return std::min(lamp.range, std::sqrt(power / min_lx));
}

std::vector<const Light*> lamps_near(const std::vector<Light>& lamps, const Box& box) {
  std::vector<const Light*> near;
  for (const Light& lamp : lamps) {
    if (box.gap_squared({lamp.position, lamp.position}) < square(reach_of(lamp, faintest_lx))) near.push_back(&lamp);
  }
  return near;
}

}  // namespace levelproof::lightmap
