// The passes on the CPU: the backend's blocks, between arrays that have a row for each sample.
#include <algorithm>
#include <array>

#include "device/parallel.h"
#include "nerf/cpu/encoding.h"
#include "nerf/cpu/evaluator.h"
#include "nerf/parts/passes.h"

namespace hashlight {
namespace cpu {
namespace {

/// One level's features for a block.
using LevelRows = std::array<Row, 8>;

Row3 block_of(std::span<const Vec3> points, IndexRange range) {
  Row3 block;
  for (int slot = 0; slot < range.size(); ++slot) block.set(slot, points[range.begin + slot]);
  return block;
}

/// Some neighbouring columns of an array that has a row for each sample.
template <typename T>
struct Columns {
  T* first;
  int count, stride;

  T& at(std::size_t sample, int column) const { return first[sample * stride + column]; }

  /// The slots past `range` are zero.
  LevelRows load(IndexRange range) const {
    LevelRows rows;
    for (int slot = 0; slot < range.size(); ++slot) {
      for (int i = 0; i < count; ++i) rows[i][slot] = at(range.begin + slot, i);
    }
    return rows;
  }
  void store(IndexRange range, const Row* rows) const {
    for (int slot = 0; slot < range.size(); ++slot) {
      for (int i = 0; i < count; ++i) at(range.begin + slot, i) = rows[i][slot];
    }
  }
};

/// Calls `work(range)` for every `step`th block of `count` samples, from block `first` on.
template <typename Work>
void each_block(std::size_t count, std::size_t first, std::size_t step, const Work& work) {
  for (std::size_t begin = first * kBlockSize; begin < count; begin += step * kBlockSize) {
    work(IndexRange{begin, lesser(begin + kBlockSize, count)});
  }
}

class CpuPasses final : public Passes {
 public:
  using Passes::Passes;

  void encode(const GridPass& pass, float* features) override {
    parallel_ranges(pass.points.size(), kBlockSize, thread_count(), [&](IndexRange range, int) {
      const Row3 points = block_of(pass.points, range);
      LevelRows rows;
      for (std::size_t level = 0; level < layout_.levels.size(); ++level) {
        gather(layout_.levels[level], layout_.features, pass.table, points, rows.data());
        columns_of(level, features).store(range, rows.data());
      }
    });
  }

  void encode_backward(const GridPass& pass, const float* d_features,
                       const HashGridGradients& gradients) override {
    if (!gradients.params.empty()) backward_to_table(pass, d_features, gradients.params);
    parallel_ranges(
        gradients.points.size(), kBlockSize, thread_count(), [&](IndexRange range, int) {
          const Row3 points = block_of(pass.points, range);
          Row3 sums;
          for (std::size_t level = 0; level < layout_.levels.size(); ++level) {
            add_point_gradients(layout_.levels[level], layout_.features, pass.table, points,
                                columns_of(level, d_features).load(range).data(), sums);
          }
          for (int slot = 0; slot < range.size(); ++slot) {
            gradients.points[range.begin + slot] = sums.at(slot);
          }
        });
  }

  void forward(const NetworkPass& pass, float* outputs) override {
    evaluate(pass, [&](Evaluator& evaluator, IndexRange range) {
      for (int slot = 0; slot < range.size(); ++slot) {
        store_output(evaluator.output(slot), outputs, range.begin + slot, pass.with_color);
      }
    });
  }

  void backward(const NetworkPass& pass, const float* d_outputs,
                const NetworkGradients& gradients) override {
    const int width = layout_.grid_features();
    std::vector<float> d_features(pass.samples.points.size() * width);
    std::vector<Evaluator> evaluators = evaluate(pass, [&](Evaluator& evaluator, IndexRange range) {
      std::array<RawSample, kBlockSize> taught;
      for (int slot = 0; slot < range.size(); ++slot) {
        taught[slot] = load_output(d_outputs, range.begin + slot, pass.with_color);
      }
      evaluator.backward(pass.params, outputs_of(pass), std::span(taught).first(range.size()));
      Columns<float>{d_features.data(), width, width}.store(range, evaluator.d_features().data());
      backward_to_view(pass, range, evaluator.d_view(), gradients);
    });
    if (!gradients.params.empty()) {
      std::ranges::fill(gradients.params.first(layout_.grid_offset), 0.0F);
      for (Evaluator& one : evaluators) one.move_matrix_gradients(gradients.params.data());
    }
    encode_backward(grid_of(pass), d_features.data(), grid_of(gradients));
  }

 private:
  static Outputs outputs_of(const NetworkPass& pass) {
    return pass.with_color ? Outputs::kAll : Outputs::kDensity;
  }

  template <typename T>
  Columns<T> columns_of(std::size_t level, T* features) const {
    return {features + level * layout_.features, layout_.features, layout_.grid_features()};
  }

  /// Threads share the levels, so that they need no atomics.
  void backward_to_table(const GridPass& pass, const float* d_features,
                         std::span<float> d_table) const {
    std::ranges::fill(d_table, 0.0F);
    parallel_for(layout_.levels.size(), 1, [&](std::size_t level) {
      each_block(pass.points.size(), 0, 1, [&](IndexRange range) {
        scatter(layout_.levels[level], layout_.features, d_table.data(),
                block_of(pass.points, range), columns_of(level, d_features).load(range).data());
      });
    });
  }

  void backward_to_view(const NetworkPass& pass, IndexRange range, const Row* d_view,
                        const NetworkGradients& gradients) const {
    if (!gradients.extra.empty()) {
      const int extra = layout_.extra_inputs;
      Columns<float>{gradients.extra.data(), extra, extra}.store(range, d_view + kHarmonics);
    }
    if (gradients.directions.empty()) return;
    for (int slot = 0; slot < range.size(); ++slot) {
      float d_harmonics[kHarmonics];
      for (int i = 0; i < kHarmonics; ++i) d_harmonics[i] = d_view[i][slot];
      const std::size_t sample = range.begin + slot;
      gradients.directions[sample] =
          harmonics_backward(pass.samples.directions[sample], d_harmonics);
    }
  }

  /// Runs each block forward, and calls `then(evaluator, range)`. Each evaluator gets fixed blocks,
  /// so that the sums in it repeat.
  template <typename Then>
  std::vector<Evaluator> evaluate(const NetworkPass& pass, const Then& then) const {
    const std::size_t count = pass.samples.points.size();
    const std::size_t workers =
        lesser<std::size_t>(thread_count(), divide_up<std::size_t>(count, kBlockSize));
    std::vector<Evaluator> evaluators(workers, Evaluator(layout_));
    parallel_for(workers, 1, [&](std::size_t worker) {
      each_block(count, worker, workers, [&](IndexRange range) {
        evaluators[worker].take(pass.samples, range.begin, range.size());
        evaluators[worker].forward(pass.params, outputs_of(pass));
        then(evaluators[worker], range);
      });
    });
    return evaluators;
  }
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Passes> make_cpu_passes(const NetworkLayout& layout) {
  return std::make_unique<cpu::CpuPasses>(layout);
}

}  // namespace hashlight
