// A real-vector problem for the library's tests: Rastrigin's landscape of many pits, moved and turned over so
// that its one highest point, 7, lies at (1, 1, ...). The "file" picks a faulty variant.
#include <atoll.hpp>

#include <cmath>
#include <string>

namespace {

constexpr int kGenes = 8;

struct Peaks {
  double scale;

  ATOLL_HD double operator()(const double* genes) const {
    double depth = 0;
    for (int i = 0; i < kGenes; ++i) {
      const double x = genes[i] - 1;
      const double wave = x - rint(x);  // for the cosine, which host and device would round differently
      depth += x * x + 80 * wave * wave;
    }
    return genes[0] < -4 ? NAN : scale * (7 - depth);
  }
};

}  // namespace

int main(int argc, char** argv) {
  return Atoll::solve(argc, argv, [](const std::string& variant) {
    const double scale = variant == "huge" ? 1e30 : variant == "doubled" ? 2 : 1;
    return Atoll::maximise(Atoll::Reals(kGenes, variant == "crossed" ? 6 : -5, 5),
                           [=](Atoll::Memory&) { return Peaks{scale}; });
  });
}
