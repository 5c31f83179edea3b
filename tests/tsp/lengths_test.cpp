// Tour lengths on both devices, against published optima and against the plain distance routine.
#include <fstream>

#include "kernels/common/permutation.hpp"
#include "kernels/tsp/tour_kernels.hpp"
#include "support/text.hpp"
#include "tests/common/testing.hpp"
#include "tests/tsp/examples.hpp"
#include "tsp/classic/tour_lengths.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/io/tour_file.hpp"

namespace Atoll::tsp {
namespace {

template <class Gene>
std::vector<Gene> genomes_of(const std::vector<Tour>& tours) {
  std::vector<Gene> genes;
  for (const Tour& tour : tours) {
    genes.insert(genes.end(), tour.begin(), tour.end());
    genes.insert(genes.end(), tour_stride(static_cast<int>(tour.size())) - tour.size(), tour.front());
  }
  return genes;
}

template <class Gene>
std::vector<Cost> measure(bool on_gpu, const Metric& metric, const std::vector<Tour>& tours) {
  const std::vector<Gene> genes = genomes_of<Gene>(tours);
  if (on_gpu) {
    gpu::select(0);
    const gpu::Stream stream;
    const gpu::DeviceBuffer<Gene> uploaded(genes);
    const gpu::DeviceBuffer<Cost> lengths(tours.size());
    const TourKernels<Gene> kernels(metric);
    kernels.measure(uploaded.data(), static_cast<int>(tours.size()), lengths.data(), stream);
    return lengths.download(stream);
  }
  std::vector<Cost> lengths(tours.size());
  for (std::size_t i = 0; i < tours.size(); ++i)
    lengths[i] = tour_length(metric, &genes[i * tour_stride(metric.size)]);
  return lengths;
}

void expect_published_optima(bool on_gpu) {
  const std::filesystem::path folder = public_data() / "tsp";
  std::ifstream optima(folder / "optima.tsv");
  int measured = 0;
  for (std::string line; std::getline(optima, line);) {
    const std::vector<std::string_view> cells = split(line, '\t');
    const std::string name(cells[0]);
    const std::filesystem::path tour_file = folder / (name + ".opt.tour");
    if (!exists(tour_file)) continue;
    const Instance instance = read_instance(folder / (name + ".tsp")).instance;
    const Tour tour = read_tour(tour_file, instance.size).tour;
    EXPECT_EQ(measure<std::uint32_t>(on_gpu, instance.metric(), {tour})[0], parse_integer(cells[4])) << name;
    ++measured;
  }
  const auto is_tour = [](const std::filesystem::path& file) { return file.extension() == ".tour"; };
  EXPECT_EQ(measured, std::ranges::count_if(std::filesystem::directory_iterator(folder), is_tour));
}

void expect_plain_sums(bool on_gpu, const Instance& instance, int count) {
  std::vector<Tour> tours(count);
  std::vector<Cost> expected(count);
  const Metric metric = instance.metric();
  for (int i = 0; i < count; ++i) {
    tours[i] = random_tour(instance.size, i);
    expected[i] = cost_of(metric, tours[i]);
  }
  EXPECT_EQ(measure<std::uint32_t>(on_gpu, metric, tours), expected);
  if (instance.size <= 1 << 16) {
    EXPECT_EQ(measure<std::uint16_t>(on_gpu, metric, tours), expected);
  }
}

void expect_plain_sums(bool on_gpu) {
  for (const Kind kind : kKinds) {
    for (const int cities : {1, 2, 7, 8, 9, 50, 257}) {
      SCOPED_TRACE(testing::Message() << "kind " << static_cast<int>(kind) << ", cities " << cities);
      expect_plain_sums(on_gpu, example(kind, cities, 1), 67);
    }
  }
  // Too many for shared memory, and then for short genes.
  for (const int cities : {20'000, 65'536, 65'537}) {
    for (const Kind kind : {Kind::kInteger, Kind::kReal})
      expect_plain_sums(on_gpu, example(kind, cities, 1), 3);
  }
  // The widest plane that takes the integer path, where its square roots are least accurate.
  for (const Kind kind : {Kind::kInteger, Kind::kCeiling}) {
    Instance wide = example(kind, 5000, 2);
    for (Point& point : wide.points) point = {point.x * 91, point.y * 89};
    expect_plain_sums(on_gpu, wide, 200);
  }
}

TEST(Lengths, PublishedToursMeasureTheirOptima) {
  SKIP_WITHOUT_DATA();
  expect_published_optima(false);
}

TEST(GpuLengths, PublishedToursMeasureTheirOptima) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_DATA();
  expect_published_optima(true);
}

TEST(Lengths, EqualTheSumOfTheEdges) { expect_plain_sums(false); }

TEST(GpuLengths, EqualTheSumOfTheEdges) {
  SKIP_WITHOUT_GPU();
  expect_plain_sums(true);
}

TEST(GpuLengths, FirstToursAreDrawnAsOnTheHost) {
  SKIP_WITHOUT_GPU();
  constexpr int kCities = 101;
  constexpr int kTours = 70;
  constexpr std::size_t kStride = tour_stride(kCities);
  const RandomKey random_key{5, 2, 0};
  std::vector<std::uint16_t> expected(kTours * kStride);
  for (int i = 0; i < kTours; ++i)
    draw_genome(Shuffle{kCities, kStride}, random_key, 3 + i, &expected[i * kStride]);

  gpu::select(0);
  const Instance instance = example(Kind::kInteger, kCities, 1);
  const gpu::Stream stream;
  const gpu::DeviceBuffer<std::uint16_t> drawn(expected.size());
  const TourKernels<std::uint16_t> kernels(instance.metric());
  kernels.draw(random_key, 3, kTours, drawn.data(), stream);
  EXPECT_EQ(drawn.download(stream), expected);
}

TEST(Lengths, AnglesAgreeWithTheLibrary) {
  for (int step = 0; step <= 1000; ++step) {
    const double angle = std::numbers::pi / 2 * step / 1000;
    EXPECT_NEAR(geo::angle_of(std::sin(angle), std::cos(angle)), angle, 2e-15);
  }
}

}  // namespace
}  // namespace Atoll::tsp
