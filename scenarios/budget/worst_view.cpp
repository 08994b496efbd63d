#include "scenarios/budget/worst_view.h"

#include "core/random.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double usual_pitch_m = 2;
constexpr double min_places = 150;
constexpr double max_places = 4000;
constexpr int headings_per_place = 4;
constexpr double places_per_climber = 12;
constexpr int first_round_steps = 12;
constexpr std::size_t last_round_climbers = 2;
constexpr double longest_stride_m = 3;
constexpr double widest_turn_rad = 0.6;
constexpr double steepest_pitch_rad = radians(89);
// Climbers that start this near to each other, and look the same way, would end at the same view.
constexpr double same_start_m = 2;
constexpr double same_heading_rad = 0.4;

constexpr double sweep_pitch_m = 0.5;
constexpr int sweep_headings = 16;
constexpr std::array sweep_pitches_deg{-30, 0, 30};

struct Climber {
  Vec3 head;
  Vec3 eye;
  double bearing;
  double pitch;
  ViewCost cost{};
};

class Search {
 public:
  Search(CameraPlaces& places, ViewCounter& counter) : places_(places), counter_(counter) {}

  WorstViews run(double thoroughness) {
    const double count = std::clamp(places_.area() / square(usual_pitch_m), min_places, max_places) * thoroughness;
    worst_.pitch = std::max(sweep_pitch_m, std::sqrt(places_.area() / count));
    heads_ = places_.heads(worst_.pitch);
    scatter();
    for (const Measure& measure : measures) {
      if (measure.effort > 0 && worst_.of(measure.field).value > 0)
        climb_all(measure, static_cast<std::size_t>(std::ceil(measure.effort * count / places_per_climber)));
    }
    return std::move(worst_);
  }

 private:
  void look(Climber& climber) {
    const Pose pose = Pose::of(climber.eye, climber.bearing, climber.pitch);
    climber.cost = counter_.cost_of(pose);
    worst_.note(pose, climber.cost);
  }

  void scatter() {
    for (const Vec3& head : heads_) {
      const Vec3 eye = places_.eye_at(head);
      const double first = random_.uniform(0, 2 * pi);
      PlaceCost& place = worst_.places.emplace_back(PlaceCost{head});
      for (int i = 0; i < headings_per_place; ++i) {
        look(seeds_.emplace_back(Climber{head, eye, first + 2 * pi * i / headings_per_place, 0}));
        place.draw_calls = std::max(place.draw_calls, seeds_.back().cost.draw_calls);
        place.triangles = std::max(place.triangles, seeds_.back().cost.triangles);
      }
    }
  }

  // One step of hill climbing. Counts change in jumps, so a move that gains nothing is taken too. Backing away usually
  // brings more into view.
  void climb(Climber& climber, double ViewCost::*field) {
    const double scale = square(random_.uniform(0.15, 1));
    const auto any = [&](double most) { return random_.uniform(-most, most) * scale; };
    Climber next = climber;
    const int move = random_.below(4);
    if (move > 0) {
      const Vec3 back = -heading_of(climber.bearing) * (random_.uniform(0, longest_stride_m) * scale);
      next.eye += back + Vec3{any(longest_stride_m), any(longest_stride_m / 2), any(longest_stride_m)};
    }
    if (move < 3) {
      next.bearing += any(widest_turn_rad);
      next.pitch = std::clamp(next.pitch + any(widest_turn_rad), -steepest_pitch_rad, steepest_pitch_rad);
    }
    if (move > 0) next.eye = places_.towards(next.head, next.eye);
    look(next);
    if (next.cost.*field >= climber.cost.*field) climber = next;
  }

  [[nodiscard]] std::vector<Climber> best_seeds(double ViewCost::*field, std::size_t count) const {
    std::vector<const Climber*> order = mapped(seeds_, [](const Climber& seed) { return &seed; });
    std::ranges::stable_sort(order, std::greater(), [&](const Climber* seed) { return seed->cost.*field; });
    std::vector<Climber> best;
    for (auto seed = order.begin(); seed != order.end() && best.size() < count; ++seed) {
      const auto is_like = [&](const Climber& other) {
        return length_squared(other.eye - (*seed)->eye) < square(same_start_m) &&
               std::abs(std::remainder(other.bearing - (*seed)->bearing, 2 * pi)) < same_heading_rad;
      };
      if (std::ranges::none_of(best, is_like)) best.push_back(**seed);
    }
    return best;
  }

  void climb_all(const Measure& measure, std::size_t count) {
    std::vector<Climber> climbers = best_seeds(measure.field, std::max(count, last_round_climbers));
    for (int steps = first_round_steps; !climbers.empty(); steps += steps / 2) {
      for (Climber& climber : climbers) {
        for (int step = 0; step < steps; ++step) climb(climber, measure.field);
      }
      if (measure.field == &ViewCost::transparent_meshes) {
        for (const Climber& climber : climbers)
          worst_.see_through.push_back(Pose::of(climber.eye, climber.bearing, climber.pitch));
      }
      std::ranges::stable_sort(climbers, std::greater(),
                               [&](const Climber& climber) { return climber.cost.*measure.field; });
      if (climbers.size() <= last_round_climbers) break;
      climbers.resize((climbers.size() + 1) / 2);
    }
    // What is costly by one measure is a good start for the next.
    seeds_.insert(seeds_.end(), climbers.begin(), climbers.end());
  }

  CameraPlaces& places_;
  ViewCounter& counter_;
  Random random_{1};
  std::vector<Vec3> heads_;
  std::vector<Climber> seeds_;
  WorstViews worst_;
};

}  // namespace

void WorstViews::note(const Pose& pose, const ViewCost& cost) {
  ++views;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    if (cost.*measures[i].field > by_measure[i].value) by_measure[i] = {cost.*measures[i].field, pose};
  }
}

WorstViews search_views(CameraPlaces& places, ViewCounter& counter, double thoroughness) {
  return Search(places, counter).run(thoroughness);
}

WorstViews sweep_views(CameraPlaces& places, ViewCounter& counter) {
  WorstViews worst;
  for (const Vec3& head : places.heads(sweep_pitch_m)) {
    const Vec3 eye = places.eye_at(head);
    for (int heading = 0; heading < sweep_headings; ++heading) {
      for (const int pitch : sweep_pitches_deg) {
        const Pose pose = Pose::of(eye, 2 * pi * heading / sweep_headings, radians(pitch));
        worst.note(pose, counter.cost_of(pose));
      }
    }
  }
  return worst;
}

}  // namespace levelproof
