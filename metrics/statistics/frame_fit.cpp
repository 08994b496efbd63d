#include "metrics/statistics/frame_fit.h"

#include <fmt/core.h>

#include <Eigen/QR>
#include <bit>
#include <set>

#include "metrics/statistics/statistics.h"

namespace levelproof {
namespace {

constexpr std::array terms{&FrameModel::base_ms, &FrameModel::draw_call_ms, &FrameModel::million_triangles_ms,
                           &FrameModel::light_ms, &FrameModel::transparent_mesh_ms};
constexpr auto term_count = static_cast<Eigen::Index>(terms.size());
constexpr Eigen::Index folds = 5;
constexpr std::size_t min_distinct_views = 10;
// Huber's weights, at 1.345 standard deviations. The median absolute error is 0.6745 of one.
constexpr double huber_limit_in_medians = 1.345 / 0.6745;
constexpr int reweightings = 8;
constexpr double min_frame_ms = 0.2;
constexpr double max_error_share = 0.9;
constexpr double rank_threshold = 1e-8;

using Eigen::MatrixXd;
using Eigen::VectorXd;

// There are so few terms that every subset is tried. The best fit with no negative cost wins.
VectorXd non_negative_least_squares(const MatrixXd& counts, const VectorXd& times) {
  VectorXd best = VectorXd::Zero(term_count);
  double best_error = times.squaredNorm();
  for (unsigned subset = 1; subset < 1U << terms.size(); ++subset) {
    MatrixXd chosen = counts;
    for (Eigen::Index term = 0; term < term_count; ++term) {
      if ((subset >> term & 1U) == 0) chosen.col(term).setZero();
    }
    Eigen::ColPivHouseholderQR<MatrixXd> solver(chosen);
    solver.setThreshold(rank_threshold);
    if (solver.rank() < std::popcount(subset)) continue;
    const VectorXd costs = solver.solve(times);
    const double error = (counts * costs - times).squaredNorm();
    if (costs.minCoeff() < 0 || error >= best_error) continue;
    best_error = error;
    best = costs;
  }
  return best;
}

double upper_median_of(const VectorXd& values) { return percentile_of({values.begin(), values.end()}, 50); }

// A hitch is not an error of the model, so errors are clamped to their 95th percentile.
double root_mean_square_of(const VectorXd& errors) {
  const VectorXd sizes = errors.cwiseAbs();
  return std::sqrt(errors.array().abs().min(percentile_of({sizes.begin(), sizes.end()}, 95)).square().mean());
}

VectorXd robust_fit(const MatrixXd& counts, const VectorXd& times) {
  VectorXd costs = non_negative_least_squares(counts, times);
  for (int round = 0; round < reweightings; ++round) {
    const VectorXd errors = (counts * costs - times).cwiseAbs();
    const double limit = huber_limit_in_medians * upper_median_of(errors);
    if (limit <= 0) break;
    const VectorXd weights = (limit / errors.array().max(limit)).sqrt();
    costs = non_negative_least_squares(weights.asDiagonal() * counts, weights.cwiseProduct(times));
  }
  return costs;
}

// The errors of the fit and of guessing the median. Consecutive frames are alike, so each fold is contiguous.
std::pair<double, double> cross_validated_errors(const MatrixXd& counts, const VectorXd& times) {
  VectorXd fitted(times.size());
  VectorXd baseline(times.size());
  for (Eigen::Index fold = 0; fold < folds; ++fold) {
    const Eigen::Index first = fold * times.size() / folds;
    const Eigen::Index size = (fold + 1) * times.size() / folds - first;
    const Eigen::Index rest = times.size() - first - size;
    MatrixXd known_counts(first + rest, term_count);
    known_counts << counts.topRows(first), counts.bottomRows(rest);
    VectorXd known_times(first + rest);
    known_times << times.head(first), times.tail(rest);
    fitted.segment(first, size) =
        counts.middleRows(first, size) * robust_fit(known_counts, known_times) - times.segment(first, size);
    baseline.segment(first, size) = times.segment(first, size).array() - upper_median_of(known_times);
  }
  return {root_mean_square_of(fitted), root_mean_square_of(baseline)};
}

}  // namespace

FrameFit fit_frame_model(const std::vector<TimedView>& views) {
  if (views.size() < min_timed_views) {
    throw InputError(fmt::format("there are {} rows, and at least {} are needed to fit {} costs and to test the fit",
                                 views.size(), min_timed_views, terms.size()));
  }
  MatrixXd counts(views.size(), term_count);
  VectorXd times(views.size());
  std::set<std::pair<double, double>> distinct;
  for (Eigen::Index row = 0; row < std::ssize(views); ++row) {
    for (Eigen::Index term = 0; term < term_count; ++term) {
      FrameModel unit;
      unit.*terms[term] = 1;
      counts(row, term) = frame_ms_of(unit, views[row].cost);
    }
    times[row] = views[row].frame_ms;
    distinct.emplace(views[row].cost.draw_calls, views[row].cost.triangles);
  }
  if (upper_median_of(times) < min_frame_ms)
    throw InputError(fmt::format("the median frame_ms is {:.3g}; is it in seconds?", upper_median_of(times)));
  if (distinct.size() < min_distinct_views) {
    throw InputError(
        fmt::format("the rows have only {} different views, and at least {} are needed; capture light and heavy "
                    "places, in the coordinates of the level's file",
                    distinct.size(), min_distinct_views));
  }
  const auto [error, baseline_error] = cross_validated_errors(counts, times);
  if (error >= max_error_share * baseline_error || baseline_error < 1e-9) {
    throw InputError(
        fmt::format("the frame times do not follow what is in view: a fit is off by {:.2f} ms, and their median by "
                    "{:.2f} ms; turn vsync off, and check that the poses are in the file's coordinates",
                    error, baseline_error));
  }
  FrameFit fit{{.error_ms = error}, 100 * error / times.mean(), baseline_error};
  const VectorXd costs = robust_fit(counts, times);
  for (Eigen::Index term = 0; term < term_count; ++term) fit.model.*terms[term] = costs[term];
  for (const FrameTerm& term : frame_terms)
    fit.model.*term.most =
        std::ranges::max(views, {}, [&](const TimedView& view) { return view.cost.*term.count; }).cost.*term.count;
  return fit;
}

}  // namespace levelproof
