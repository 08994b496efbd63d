#include "scenarios/shared/plugs.h"

#include <set>

#include "core/lists.h"
#include "core/point_grid.h"
#include "level/mesh/oriented_box.h"
#include "level/naming/naming.h"
#include "metrics/findings/objects.h"

namespace levelproof {
namespace {

// The horizontal diagonal. A larger object is architecture.
constexpr double widest_prop_m = 5;
// Ground is sought this far round a prop, which is enough for a heap of two.
constexpr double round_prop_m = 2;
// The ground behind a plug on stairs lies higher than that before it.
constexpr double most_rise_m = 1.5;
constexpr std::size_t poses_tried = 8;
// If more copies of one asset part the known ground from the rest, they are the modules of a wall.
constexpr std::size_t most_copies = 4;
constexpr double probe_share = 0.75;  // of the body's radius
constexpr double stride_m = 0.1;
// An object that is at least this tall may be a piece of a wall, whatever it is called.
constexpr double lowest_wall_m = 1.8;
constexpr double slab_ratio = 0.3;  // of thickness to width
constexpr double bounds_slack_m = 0.01;

struct Prop {
  std::string name;
  Box bounds;
  bool is_merged;  // its faces may go on into those of the walls beside it
  bool is_wall_high = false;

  [[nodiscard]] bool owns(const Triangle& triangle, const Vec3& contact) const {
    return bounds.grown(bounds_slack_m).contains(is_merged ? Box{contact, contact} : triangle.bounds);
  }
};

bool is_slab(const Shape& shape) {
  const Vec3 size = oriented_box_of(shape.vertices).half_size * 2;
  return size.y >= lowest_wall_m && size.z <= slab_ratio * size.x;
}

// Marks the tall props whose top is flush with that of a solid that they touch.
void mark_wall_high(std::vector<Prop>& props, const World& world, const WorldState& doors) {
  for (Prop& prop : props) {
    if (prop.is_merged || prop.bounds.size().y < lowest_wall_m) continue;
    Box rim = prop.bounds.grown(2 * bounds_slack_m);
    rim.min.y = prop.bounds.max.y - 2 * bounds_slack_m;
    std::vector<const Triangle*> near;
    world.gather(rim, doors, near);
    prop.is_wall_high = std::ranges::any_of(near, [&](const Triangle* other) {
      return std::abs(other->bounds.max.y - prop.bounds.max.y) < 2 * bounds_slack_m && !prop.owns(*other, {});
    });
  }
}

std::vector<Prop> props_in(const Level& level, const Box& window) {
  const auto is_small = [&](const Box& bounds) {
    return !bounds.empty() && bounds.overlaps(window) && length(horizontal(bounds.size())) <= widest_prop_m;
  };
  std::vector<Prop> props;
  for (auto mesh = level.meshes.begin(); mesh != level.meshes.end();) {
    const Mesh& first = *mesh;
    Box bounds;
    for (; mesh != level.meshes.end() && (&*mesh == &first || (first.object >= 0 && mesh->object == first.object));
         ++mesh) {
      if (mesh->surface.stops_bodies && mesh->door < 0) bounds.add(bounds_of(mesh->shape));
    }
    if (is_small(bounds) && !is_architecture(first.name, first.category) && !is_slab(first.shape))
      props.push_back({first.name, bounds, false});
  }
  for (const auto& [name, bounds] : level.merged_objects) {
    if (is_small(bounds) && !is_architecture(name, "")) props.push_back({name, bounds, true});
  }
  return props;
}

class PlugSearch {
 public:
  PlugSearch(const Level& level, const ReachModel& model, const ComponentSet& known, const Box& window)
      : model_(model), nodes_(model.graph().nodes()), known_(known), props_(props_in(level, window)) {
    mark_wall_high(props_, model.world(), model.controller().world_state());
    for (const Prop& prop : props_) grid_.add(prop.bounds.centre(), &prop);
  }

  [[nodiscard]] std::vector<Plug> run() const {
    std::vector<Plug> plugs;
    for (const Prop& prop : props_) add_plugs_at(prop, plugs);
    std::map<std::string, std::set<std::string>> copies;
    for (const Plug& plug : plugs) copies[asset_of(plug.objects.front())].insert(plug.objects.front());
    std::erase_if(plugs, [&](const Plug& plug) { return copies[asset_of(plug.objects.front())].size() > most_copies; });
    return plugs;
  }

 private:
  void add_plugs_at(const Prop& prop, std::vector<Plug>& plugs) const {
    Box around = prop.bounds.grown({round_prop_m, 0, round_prop_m});
    around.min.y -= std::max(most_rise_m, model_.body().height);
    around.max.y = prop.bounds.min.y + most_rise_m;
    const Box footprint = prop.bounds.grown({0, infinity, 0});
    std::vector<int> before;
    std::map<int, std::vector<int>> behind;  // by component
    model_.for_each_node_in(around, [&](int node) {
      if (!footprint.contains(nodes_[node].feet))
        (known_.has(node) ? before : behind[model_.graph().component_of(node)]).push_back(node);
    });
    if (behind.empty()) return;
    keep_nearest(before, prop);
    for (auto& [component, poses] : behind) {
      keep_nearest(poses, prop);
      if (const std::optional<Plug> plug = plug_between(before, poses, prop)) plugs.push_back(*plug);
    }
  }

  void keep_nearest(std::vector<int>& poses, const Prop& prop) const {
    const Vec3 foot = horizontal(prop.bounds.centre()) + up(prop.bounds.min.y);
    std::ranges::stable_sort(poses, {}, [&](int node) { return distance(nodes_[node].feet, foot); });
    poses.resize(std::min(poses.size(), poses_tried));
  }

  [[nodiscard]] std::optional<Plug> plug_between(const std::vector<int>& before, const std::vector<int>& behind,
                                                 const Prop& prop) const {
    const Vec3 middle = nodes_[behind.front()].feet + up(min_height(model_.body()) / 2);
    if (model_.world().inside_solid(middle, model_.controller().world_state())) return std::nullopt;
    for (const int from : before) {
      for (const int to : behind) {
        if (std::abs(nodes_[from].feet.y - nodes_[to].feet.y) > most_rise_m) continue;
        std::vector<std::string> met = props_between(nodes_[from].feet, nodes_[to].feet);
        if (!met.empty() && met.front() == prop.name)
          return Plug{from, to, horizontal(prop.bounds.centre()) + up(nodes_[from].feet.y), std::move(met),
                      prop.is_wall_high};
      }
    }
    return std::nullopt;
  }

  // The props that a slim body meets on a straight line, in order. Empty if it meets anything else.
  [[nodiscard]] std::vector<std::string> props_between(const Vec3& from, const Vec3& to) const {
    const Body& body = model_.body();
    const double radius = probe_share * body.radius;
    const double lift = std::min(std::max(body.step, body.radius), min_height(body) - 2 * body.radius);
    const Capsule probe{radius, std::max(2 * radius, min_height(body) - lift - (body.radius - radius))};
    std::vector<std::string> met;
    std::vector<const Triangle*> near;
    const int count = 1 + static_cast<int>(distance(from, to) / stride_m);
    for (int i = 1; i < count; ++i) {
      const Vec3 feet = lerp(from, to, 1.0 * i / count) + up(lift);
      near.clear();
      model_.world().gather(probe.bounds_at(feet), model_.controller().world_state(), near);
      for (const Triangle* triangle : near) {
        const Contact contact = nearest_contact(*triangle, probe, feet);
        if (contact.gap >= 0) continue;
        const Prop* owner = nullptr;
        grid_.for_each_near(contact.point, widest_prop_m / 2, [&](const Prop* prop) {
          if (owner == nullptr && prop->owns(*triangle, contact.point)) owner = prop;
        });
        // What has the far end within its bounds is a shelter, such as a hut, and this is its wall.
        if (owner == nullptr || triangle->kills || owner->bounds.grown({0, infinity, 0}).contains(to)) return {};
        if (!has(met, owner->name)) met.push_back(owner->name);
      }
    }
    return met;
  }

  const ReachModel& model_;
  const LargeVector<Node>& nodes_;
  const ComponentSet& known_;
  std::vector<Prop> props_;
  PointGrid<const Prop*> grid_{widest_prop_m};
};

}  // namespace

std::vector<Plug> find_plugs(const Level& level, const ReachModel& model, const ComponentSet& known,
                             const Box& window) {
  return PlugSearch(level, model, known, window).run();
}

}  // namespace levelproof
