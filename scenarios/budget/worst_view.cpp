#include "scenarios/budget/worst_view.h"

#include "core/parallel.h"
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

constexpr int lookers_per_thread = 4;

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

// One step of hill climbing, drawn in advance so that the order in which climbers take theirs does not matter.
struct Stride {
  bool moves = false;
  double back = 0;  // m
  Vec3 aside{};
  double turn = 0;  // radians
  double tilt = 0;
};

// Looks through the camera on one thread, and notes the worst views.
struct Looker {
  CameraPlaces places;
  ViewCounter counter;
  WorstViews worst{};

  void look(Climber& climber) {
    const Pose pose = Pose::of(climber.eye, climber.bearing, climber.pitch);
    climber.cost = counter.cost_of(pose);
    worst.note(pose, climber.cost);
  }

  // Counts change in jumps, so a move that gains nothing is taken too.
  void climb(Climber& climber, const Stride& stride, double ViewCost::*field) {
    Climber next = climber;
    if (stride.moves)
      next.eye = places.towards(next.head, next.eye + (-heading_of(climber.bearing) * stride.back + stride.aside));
    next.bearing += stride.turn;
    next.pitch = std::clamp(next.pitch + stride.tilt, -steepest_pitch_rad, steepest_pitch_rad);
    look(next);
    if (next.cost.*field >= climber.cost.*field) climber = next;
  }
};

class Search {
 public:
  Search(CameraPlaces& places, ViewCounter& counter, int threads)
      : places_(places),
        threads_(threads),
        lookers_(threads > 1 ? lookers_per_thread * threads : 1, Looker{places, counter}) {}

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
  // Calls `work(looker, i)` for i in [0, count), and notes the views as if they had come in that order.
  template <typename Work>
  void share_out(std::size_t count, const Work& work) {
    const std::size_t parts = lookers_.size();
    parallel_for(static_cast<int>(parts), threads_, [&](int part) {
      for (std::size_t i = count * part / parts; i < count * (part + 1) / parts; ++i) work(lookers_[part], i);
    });
    for (Looker& looker : lookers_) {
      const WorstViews own = std::exchange(looker.worst, {});
      worst_.views += own.views;
      for (std::size_t i = 0; i < measures.size(); ++i) {
        if (own.by_measure[i].value > worst_.by_measure[i].value) worst_.by_measure[i] = own.by_measure[i];
      }
    }
  }

  void scatter() {
    for (const Vec3& head : heads_) {
      const double first = random_.uniform(0, 2 * pi);
      worst_.places.push_back({head});
      for (int i = 0; i < headings_per_place; ++i)
        seeds_.push_back({head, head, first + 2 * pi * i / headings_per_place, 0});
    }
    share_out(heads_.size(), [&](Looker& looker, std::size_t index) {
      PlaceCost& place = worst_.places[index];
      const Vec3 eye = looker.places.eye_at(place.head);
      for (Climber& seed : std::span(seeds_).subspan(index * headings_per_place, headings_per_place)) {
        seed.eye = eye;
        looker.look(seed);
        place.draw_calls = std::max(place.draw_calls, seed.cost.draw_calls);
        place.triangles = std::max(place.triangles, seed.cost.triangles);
      }
    });
  }

  // Backing away usually brings more into view.
  Stride draw_stride() {
    const double scale = square(random_.uniform(0.15, 1));
    const auto any = [&](double most) { return random_.uniform(-most, most) * scale; };
    const int move = random_.below(4);
    Stride stride{move > 0};
    if (move > 0) {
      stride.back = random_.uniform(0, longest_stride_m) * scale;
      stride.aside = {any(longest_stride_m), any(longest_stride_m / 2), any(longest_stride_m)};
    }
    if (move < 3) {
      stride.turn = any(widest_turn_rad);
      stride.tilt = any(widest_turn_rad);
    }
    return stride;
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
      std::vector<Stride> strides(climbers.size() * steps);
      for (Stride& stride : strides) stride = draw_stride();
      share_out(climbers.size(), [&](Looker& looker, std::size_t i) {
        for (const Stride& stride : std::span(strides).subspan(i * steps, steps))
          looker.climb(climbers[i], stride, measure.field);
      });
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
  int threads_;
  std::vector<Looker> lookers_;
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

WorstViews search_views(CameraPlaces& places, ViewCounter& counter, double thoroughness, int threads) {
  return Search(places, counter, threads).run(thoroughness);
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
