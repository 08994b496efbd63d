#include "agents/character/proxy_body.h"

namespace levelproof {

ProxyBody proxy_body_for(const Body& body) {
  ProxyBody proxy{body};
  Body& capsule = proxy.body;
  capsule.height = height_of(body);
  if (body.moves != Locomotion::Walk) capsule.jump_height = 0;
  capsule.flies = body.flies || body.moves == Locomotion::Fly;
  if (body.moves != Locomotion::Crawl) return proxy;
  const double stretch = proxy.stretch = std::max(1.0, 2 * body.radius / body.height);
  capsule.height = std::max(body.height, 2 * body.radius);
  capsule.step *= stretch;
  capsule.max_drop *= stretch;
  capsule.gravity *= stretch;
  capsule.max_slope = stretched_slope(body.max_slope, stretch);
  capsule.reach += outer_radius_of(body) - body.radius;
  return proxy;
}

double height_of(const Body& body) {
  return body.moves == Locomotion::Fly || body.moves == Locomotion::Slither ? 2 * body.radius : body.height;
}

double outer_radius_of(const Body& body) {
  return body.moves == Locomotion::Crawl ? std::hypot(body.radius, length_of(body) / 2) : body.radius;
}

// A flier banks at full speed. A serpent slows down, until the two sides of its loop touch.
double turning_radius_of(const Body& body) {
  if (body.moves == Locomotion::Fly) return body.speed / radians(body.turn_rate);
  return body.moves == Locomotion::Slither ? body.radius : 0;
}

}  // namespace levelproof
