// A vector's lanes are candidates. A few rows times a few vectors of weights fill the registers with scores,
// which go straight to the rankers, so no score is ever stored. Rows are made a block at a time, and stay in
// the cache while every panel passes over them.
//
// The build names this file's one function through ATOLL_CPU_KERNEL. It calls nothing from the standard
// library that the linker could share with code built for an older processor.
#include "kernels/rank/cpu_kernel.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <new>

#include "kernels/rank/rankers.hpp"

namespace Atoll::rank {
namespace {

#if defined(__AVX512F__)
constexpr int kLanes = 16;
constexpr int kQuadsAtOnce = 2;  // as many as the registers hold
#elif defined(__AVX2__)
constexpr int kLanes = 8;
constexpr int kQuadsAtOnce = 1;
#else
constexpr int kLanes = 4;
constexpr int kQuadsAtOnce = 1;
#endif
constexpr int kVectorsAtOnce = 2;
constexpr int kVectorsPerPanel = kPanel / kLanes;

using Real = float __attribute__((vector_size(4 * kLanes)));
using Key = std::uint32_t __attribute__((vector_size(4 * kLanes)));
using Scores = Real[kVectorsAtOnce][kQuadsAtOnce][kQuad];

Real multiply_add(float value, Real weights, Real sum) {
#if defined(__AVX512F__)
  return _mm512_fmadd_ps(_mm512_set1_ps(value), weights, sum);
#elif defined(__AVX2__)
  return _mm256_fmadd_ps(_mm256_set1_ps(value), weights, sum);
#else
  return value * weights + sum;
#endif
}

void multiply(const float* rows, const Real* weights, int stride, Scores& scores) {
  for (int column = 0; column < stride; ++column, weights += kVectorsPerPanel) {
    ATOLL_UNROLL
    for (int row = 0; row < kQuadsAtOnce * kQuad; ++row) {
      ATOLL_UNROLL
      for (int vector = 0; vector < kVectorsAtOnce; ++vector) {
        Real& score = scores[vector][row / kQuad][row % kQuad];
        score = multiply_add(rows[std::ptrdiff_t{row} * stride + column], weights[vector], score);
      }
    }
  }
}

template <class Ranker>
void rank_quad(const CpuTask& task, const Quad& quad, const Real (&scores)[kQuad], Ranker& ranker,
               std::int64_t* sums) {
  ranker.push(scores, quad, task.rule);
  if (quad.closes == 0) return;
  const Key values = to_whole<Key>(ranker.finish(quad, task.rule));
  for (int lane = 0; lane < kLanes; ++lane) sums[lane] += values[lane];
}

// One block of rows against the vectors from `first` on.
template <class Ranker>
void sweep(const CpuTask& task, const Quad* quads, int count, int first, Ranker* rankers) {
  const Real* const weights = reinterpret_cast<const Real*>(task.panels) +
                              std::ptrdiff_t{first / kVectorsPerPanel} * kVectorsPerPanel * task.stride +
                              first % kVectorsPerPanel;
  for (int at = 0; at < count; at += kQuadsAtOnce) {
    Scores scores = {};
    multiply(task.rows + std::ptrdiff_t{at} * kQuad * task.stride, weights, task.stride, scores);
    ATOLL_UNROLL
    for (int quad = 0; quad < kQuadsAtOnce; ++quad) {
      if (at + quad == count) break;
      ATOLL_UNROLL
      for (int vector = 0; vector < kVectorsAtOnce; ++vector) {
        rank_quad(task, quads[at + quad], scores[vector][quad], rankers[first + vector],
                  task.sums + (first + vector) * kLanes);
      }
    }
  }
}

template <class Ranker>
[[gnu::flatten]] void score(const CpuTask& task) {
  const int vectors = task.panel_count * kVectorsPerPanel;
  alignas(Ranker) unsigned char room[sizeof(Ranker) * kMaxPanels * kVectorsPerPanel];
  auto* const rankers = reinterpret_cast<Ranker*>(room);
  for (int vector = 0; vector < vectors; ++vector) {
    new (rankers + vector) Ranker({static_cast<Key*>(task.keys) + vector * task.keys_per_candidate, 1});
  }
  for (int first = 0; first < task.quad_count; first += task.block) {
    const int count = smaller(task.block, task.quad_count - first);
    task.source.write(task.source.context, first, count, task.rows);
    for (int vector = 0; vector < vectors; vector += kVectorsAtOnce) {
      sweep(task, task.quads + first, count, vector, rankers);
    }
  }
}

}  // namespace

void ATOLL_CPU_KERNEL(const CpuTask& task) {
  with_ranker<Real, Key>(task.rule.method,
                         [&](auto choice) { score<typename decltype(choice)::Type>(task); });
}

}  // namespace Atoll::rank
