#include "flow/ant_refine.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace seqsift::ants {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// How numbers vary within a cluster. Categories are always independent there.
enum class Shape : std::uint8_t { kIndependent, kSharedCovariance, kOwnCovariance };
constexpr std::array kShapes{Shape::kIndependent, Shape::kSharedCovariance, Shape::kOwnCovariance};

constexpr Index kMaxCorrelatedColumns = 40;
constexpr double kPriorRows = 1;  // each cluster's estimates lean this much on the pooled ones
constexpr double kTiny = 1e-9;
constexpr double kWorst = -std::numeric_limits<double>::infinity();

struct Data {
  Data(const MixtureColumns& columns, Index rows, Executor& executor)
      : categories(columns.categories),
        rows(rows),
        width(static_cast<Index>(columns.numbers.size())),
        moments(rows, 3 * width),
        floors(width),
        price(std::log(static_cast<double>(rows)) / 2) {
    executor.for_each(columns.numbers.size(), [&](std::size_t at, std::size_t) {
      const auto column = static_cast<Index>(at);
      // With this much variance, no rounded value is more than certain.
      floors[column] = std::max(1e-4, std::pow(columns.steps[at], 2) / (2 * M_PI));
      const auto values = ArrayXd::Map(columns.numbers[at].data(), rows);
      moments.col(3 * column) = values.isNaN().select(0, values);
      moments.col(3 * column + 1) = moments.col(3 * column).cwiseAbs2();
      moments.col(3 * column + 2) = (!values.isNaN()).cast<double>();
    });
    for (Index row = 0; row < rows && width <= kMaxCorrelatedColumns; ++row) {
      std::vector<Index> gaps;
      for (Index column = 0; column < width; ++column) {
        if (moments(row, 3 * column + 2) == 0) gaps.push_back(column);
      }
      if (!gaps.empty()) rows_by_gaps[gaps].push_back(row);
    }
  }

  // Wide data is read in several parts, which threads share.
  Index part_count() const {
    constexpr Index kLeastPart = 128;
    return std::clamp<Index>((width + static_cast<Index>(categories.size())) / kLeastPart, 1, 16);
  }

  const std::vector<std::vector<std::int32_t>>& categories;
  Index rows;
  Index width;
  MatrixXd moments;  // x, x^2 and 1 for each number, or 0 where it is missing
  std::map<std::vector<Index>, std::vector<Index>> rows_by_gaps;  // the gaps are missing numbers
  ArrayXd floors;  // by number: variance that every cluster has
  double price;    // BIC's penalty for a parameter
};

// Expectation maximisation from given memberships.
class Mixture {
 public:
  Mixture(const Data& data, Shape shape, MatrixXd memberships)
      : data_(&data), shape_(shape), memberships_(std::move(memberships)) {}

  Index clusters() const { return memberships_.cols(); }
  double score() const { return score_; }
  Mixture reshaped(Shape shape) const { return {*data_, shape, memberships_}; }

  void converge(Executor& executor) {
    constexpr int kMaxRounds = 60;
    const double tolerance = 1e-4 * static_cast<double>(data_->rows);
    for (int round = 0; round < kMaxRounds; ++round) {
      executor.checkpoint();
      const double previous = score_;
      improve(executor);
      if (std::abs(score_ - previous) < tolerance) break;
    }
  }

  // The mixture without the cluster whose rows the others explain best.
  Mixture without_weakest() const {
    Mixture best(*data_, shape_, MatrixXd());
    double most = kWorst;
    for (Index dropped = 0; dropped < clusters(); ++dropped) {
      MatrixXd rest(data_->rows, clusters() - 1);
      rest << logs_.leftCols(dropped), logs_.rightCols(clusters() - 1 - dropped);
      const double kept = 1 - memberships_.col(dropped).mean();
      const double likelihood =
          normalise(rest) - static_cast<double>(data_->rows) * std::log(kept + kTiny);
      if (dropped == 0 || likelihood > most) {
        most = likelihood;
        best.memberships_ = std::move(rest);
      }
    }
    return best;
  }

  std::vector<Label> labels() const {
    std::vector<Label> result(data_->rows);
    for (Index row = 0; row < data_->rows; ++row) {
      memberships_.row(row).maxCoeff(&result[row]);
      ++result[row];
    }
    return result;
  }

 private:
  // Turns log densities into memberships, and returns the log-likelihood.
  static double normalise(MatrixXd& logs) {
    const VectorXd peaks = logs.rowwise().maxCoeff();
    // Stopping at exp(-40) keeps slow subnormal numbers out of the sums.
    logs = (logs.colwise() - peaks).array().max(-40).exp();
    const ArrayXd totals = logs.rowwise().sum();
    logs.array().colwise() /= totals;
    return peaks.sum() + totals.log().sum();
  }

  void improve(Executor& executor) {
    sizes_ = memberships_.colwise().sum().array() + kTiny;
    logs_ = (sizes_ / sizes_.sum()).log().matrix().transpose().replicate(data_->rows, 1);
    double penalty = data_->price * static_cast<double>(clusters() - 1);
    if (shape_ != Shape::kIndependent) penalty += add_correlated_numbers();
    std::vector<std::pair<MatrixXd, double>> parts(data_->part_count());
    executor.for_each(parts.size(), [&](std::size_t part, std::size_t) {
      parts[part].first.setZero(data_->rows, clusters());
      parts[part].second = add_part(static_cast<Index>(part), parts[part].first);
    });
    for (const auto& [logs, own_penalty] : parts) {
      logs_ += logs;
      penalty += own_penalty;
    }
    memberships_ = logs_;
    score_ = normalise(memberships_) - penalty;
  }

  // What a column pays for `parameters` more in each further cluster. It never pays more than it
  // gains, as if it were left out: irrelevant columns would otherwise dissolve real clusters.
  double column_penalty(double gain, double parameters) const {
    return std::min(gain, data_->price * parameters * static_cast<double>(clusters() - 1));
  }

  // The add_ functions estimate parameters, add log densities, and return the penalty.
  double add_part(Index part, MatrixXd& logs) const {
    // So many numbers stay in the cache between the two passes over them.
    constexpr Index kBlock = 16;
    const auto start = [&](Index count, Index at) { return count * at / data_->part_count(); };
    const Index numbers = shape_ == Shape::kIndependent ? data_->width : 0;
    const auto categories = static_cast<Index>(data_->categories.size());
    double penalty = 0;
    for (Index at = start(numbers, part), end = start(numbers, part + 1); at < end; at += kBlock) {
      penalty += add_independent_numbers(at, std::min(kBlock, end - at), logs);
    }
    for (Index at = start(categories, part); at < start(categories, part + 1); ++at) {
      penalty += add_category(data_->categories[at], logs);
    }
    return penalty;
  }

  double add_independent_numbers(Index first, Index width, MatrixXd& logs) const {
    const auto moments = data_->moments.middleCols(3 * first, 3 * width);
    const MatrixXd sums = memberships_.transpose() * moments;
    MatrixXd weights(clusters(), 3 * width);
    double penalty = 2 * data_->price * static_cast<double>(width);
    for (Index column = 0; column < width; ++column) {
      const ArrayXd counts = sums.col(3 * column + 2).array() + kTiny;
      const ArrayXd means = sums.col(3 * column).array() / counts;
      const ArrayXd squares = (sums.col(3 * column + 1).array() - counts * means.square()).max(0);
      const double floor = data_->floors[first + column];
      const double pooled = squares.sum() / counts.sum();
      const ArrayXd shared = ArrayXd::Constant(clusters(), pooled + floor);
      const ArrayXd own = (squares + kPriorRows * pooled) / (counts + kPriorRows) + floor;
      const double unclustered = counts.sum() * (std::log(1 + floor) + 1 / (1 + floor));
      const auto gain = [&](const ArrayXd& variances) {
        return (unclustered - (counts * variances.log() + squares / variances).sum()) / 2;
      };
      const bool differ =
          gain(own) - gain(shared) > data_->price * static_cast<double>(clusters() - 1);
      const ArrayXd& variances = differ ? own : shared;
      penalty += column_penalty(gain(variances), differ ? 2 : 1);
      weights.col(3 * column) = means / variances;
      weights.col(3 * column + 1) = -0.5 / variances;
      weights.col(3 * column + 2) = -0.5 * (means.square() / variances + variances.log());
    }
    logs.noalias() += moments * weights.transpose();
    return penalty;
  }

  double add_correlated_numbers() {
    const Index width = data_->width;
    if (completed_.empty()) {
      completed_.assign(
          clusters(),
          MatrixXd::Map(data_->moments.data(), 3 * data_->rows, width).topRows(data_->rows));
      scatters_.assign(clusters(), MatrixXd::Zero(width, width));
    }
    std::vector<VectorXd> means;
    MatrixXd pooled = MatrixXd::Zero(width, width);
    for (Index cluster = 0; cluster < clusters(); ++cluster) {
      const auto weights = memberships_.col(cluster);
      means.emplace_back(completed_[cluster].transpose() * weights / sizes_[cluster]);
      completed_[cluster].rowwise() -= means.back().transpose();
      const MatrixXd weighted = weights.asDiagonal() * completed_[cluster];
      scatters_[cluster].noalias() += weighted.transpose() * completed_[cluster];
      pooled += scatters_[cluster] / static_cast<double>(data_->rows);
    }
    const bool own = shape_ == Shape::kOwnCovariance;
    for (Index cluster = 0; cluster < clusters(); ++cluster) {
      MatrixXd covariance = pooled;
      if (own) {
        covariance = (scatters_[cluster] + kPriorRows * pooled) / (sizes_[cluster] + kPriorRows);
      }
      covariance.diagonal() += data_->floors.matrix();
      add_gaussian(cluster, covariance);
      completed_[cluster].rowwise() += means[cluster].transpose();
    }
    const Index covariances = (own ? clusters() : 1) * (width * (width + 1) / 2);
    return data_->price * static_cast<double>(clusters() * width + covariances);
  }

  // Adds the density of the observed part of each centred row. Missing values become their
  // expectation given the rest, and their variance starts the next round's scatter.
  void add_gaussian(Index cluster, const MatrixXd& covariance) {
    const auto invert = [](const MatrixXd& matrix, double& log_determinant) -> MatrixXd {
      const Eigen::LLT<MatrixXd> cholesky(matrix);
      log_determinant = 2 * cholesky.matrixLLT().diagonal().array().log().sum();
      return cholesky.solve(MatrixXd::Identity(matrix.rows(), matrix.rows()));
    };
    double log_determinant = 0;
    const MatrixXd precision = invert(covariance, log_determinant);
    MatrixXd& centred = completed_[cluster];
    const MatrixXd pulls = centred * precision;
    logs_.col(cluster).array() -=
        (pulls.cwiseProduct(centred).rowwise().sum().array() + log_determinant) / 2;

    scatters_[cluster].setZero();
    MatrixXd block;
    for (const auto& [gaps, rows] : data_->rows_by_gaps) {
      const auto count = static_cast<Index>(gaps.size());
      block.resize(count, count);
      for (Index i = 0; i < count; ++i) {
        for (Index j = 0; j < count; ++j) block(i, j) = precision(gaps[i], gaps[j]);
      }
      const MatrixXd variance = invert(block, log_determinant);
      double members = 0;
      for (const Index row : rows) {
        double gain = -log_determinant;
        for (Index i = 0; i < count; ++i) {
          double shift = 0;
          for (Index j = 0; j < count; ++j) shift += variance(j, i) * pulls(row, gaps[j]);
          centred(row, gaps[i]) -= shift;
          gain += shift * pulls(row, gaps[i]);
        }
        logs_(row, cluster) += gain / 2;
        members += memberships_(row, cluster);
      }
      for (Index i = 0; i < count; ++i) {
        for (Index j = 0; j < count; ++j) {
          scatters_[cluster](gaps[i], gaps[j]) += members * variance(i, j);
        }
      }
    }
  }

  double add_category(const std::vector<std::int32_t>& codes, MatrixXd& logs) const {
    // Row 0 collects the missing values, so that the loops need no branch.
    const Index levels = std::max(*std::max_element(codes.begin(), codes.end()), 1);
    Eigen::ArrayXXd table = Eigen::ArrayXXd::Zero(levels + 1, clusters());
    for (Index cluster = 0; cluster < clusters(); ++cluster) {
      for (Index row = 0; row < data_->rows; ++row) {
        table(codes[row], cluster) += memberships_(row, cluster);
      }
    }
    ArrayXd overall = table.bottomRows(levels).rowwise().sum() + kTiny;
    overall /= overall.sum();
    const double prior = kPriorRows * static_cast<double>(levels) / 2;
    double gain = 0;
    for (Index cluster = 0; cluster < clusters(); ++cluster) {
      auto cells = table.col(cluster).tail(levels);
      const ArrayXd ratios = ((cells / overall + prior) / (cells.sum() + prior)).log();
      gain += (cells * ratios).sum();
      cells = ratios;
      table(0, cluster) = 0;
      for (Index row = 0; row < data_->rows; ++row) {
        logs(row, cluster) += table(codes[row], cluster);
      }
    }
    return column_penalty(gain, static_cast<double>(levels - 1));
  }

  const Data* data_;
  Shape shape_;
  MatrixXd memberships_;  // rows by clusters
  MatrixXd logs_;         // rows by clusters: log of share times density
  ArrayXd sizes_;
  std::vector<MatrixXd> completed_;  // by cluster: the numbers, with gaps filled in
  std::vector<MatrixXd> scatters_;
  double score_ = kWorst;
};

Mixture mixture_from(const Data& data, Shape shape, Span<const Label> start) {
  MatrixXd memberships = MatrixXd::Zero(data.rows, *std::max_element(start.begin(), start.end()));
  for (Index row = 0; row < data.rows; ++row) memberships(row, start[row] - 1) = 1;
  return {data, shape, std::move(memberships)};
}

// `simplest` is the converged mixture of independent numbers from the same start.
Refinement refine(const Data& data, Shape shape, Span<const Label> start, const Mixture& simplest,
                  Executor& executor) {
  if (shape != Shape::kIndependent) {
    const bool estimable =
        data.width > 1 && data.width <= std::min(kMaxCorrelatedColumns, data.rows / 4);
    if (!estimable || (shape == Shape::kOwnCovariance && simplest.clusters() == 1))
      return {{}, kWorst};
  }
  // Covariances can bend to fit misplaced rows, so they also start from the simplest shape.
  Mixture mixture = simplest;
  if (shape != Shape::kIndependent) {
    Mixture warm = mixture.reshaped(shape);
    warm.converge(executor);
    mixture = mixture_from(data, shape, start);
    mixture.converge(executor);
    if (warm.score() > mixture.score()) mixture = std::move(warm);
  }
  Refinement best{mixture.labels(), mixture.score()};
  while (mixture.clusters() > 1) {
    mixture = mixture.without_weakest();
    mixture.converge(executor);
    if (mixture.score() < best.score) break;
    best = {mixture.labels(), mixture.score()};
  }
  return best;
}

}  // namespace

std::vector<Refinement> refine_partitions(const MixtureColumns& columns,
                                          const std::vector<Span<const Label>>& partitions,
                                          Executor& executor) {
  const Data data(columns, static_cast<Index>(partitions.front().size()), executor);
  std::vector<Mixture> simplest;
  simplest.reserve(partitions.size());
  for (const auto& start : partitions)
    simplest.push_back(mixture_from(data, Shape::kIndependent, start));
  // Mixtures differ in their number of rounds, so threads do better to share the parts of one.
  Executor in_turn(1);
  Executor& by_mixture = data.part_count() >= 4 ? in_turn : executor;
  by_mixture.for_each(simplest.size(),
                      [&](std::size_t at, std::size_t) { simplest[at].converge(executor); });
  std::vector<Refinement> fits(partitions.size() * kShapes.size());
  by_mixture.for_each(fits.size(), [&](std::size_t at, std::size_t) {
    const std::size_t start = at / kShapes.size();
    fits[at] =
        refine(data, kShapes[at % kShapes.size()], partitions[start], simplest[start], executor);
  });
  std::vector<Refinement> best;
  for (auto first = fits.begin(); first != fits.end(); first += kShapes.size()) {
    best.push_back(*std::max_element(
        first, first + kShapes.size(),
        [](const Refinement& a, const Refinement& b) { return a.score < b.score; }));
  }
  return best;
}

}  // namespace seqsift::ants
