// The SIMD vectors of the instruction set that the including file is built for. A lane is a candidate.
#pragma once

#include <cstdint>

namespace Atoll::rank {
namespace {  // the types differ from one build of a file to the next

#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX2__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif

using Real = float __attribute__((vector_size(sizeof(float) * kLanes)));
using Key = std::uint32_t __attribute__((vector_size(sizeof(std::uint32_t) * kLanes)));

}  // namespace
}  // namespace Atoll::rank
