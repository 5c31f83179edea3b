// The data checks leave ordinary data alone: a thousand files of each kind, from three places up.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "tests/tsp/reading.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kFilesOfEachKind = 1000;

class CleanPlaces : public testing::Test {
 protected:
  // Half have fewer than ten places.
  void expect_all_pass(const std::function<std::string(int size)>& make) {
    for (int file = 0; file < kFilesOfEachKind; ++file) {
      const std::string text = make(whole(3, file % 2 == 0 ? 9 : 40));
      ASSERT_NO_THROW(checked(text)) << text;
    }
  }

  static std::string rows(int size, const std::function<std::string(int row)>& make) {
    std::string text;
    for (int row = 0; row < size; ++row) text += make(row) + '\n';
    return text;
  }

  static std::string matrix(int size, const std::function<double(int from, int to)>& leg,
                            double diagonal = 0) {
    return rows(size, [&](int from) {
      std::string row;
      for (int to = 0; to < size; ++to)
        row += fmt::format("{}{:.6g}", to > 0 ? "," : "", to == from ? diagonal : leg(from, to));
      return row;
    });
  }

  std::string point(double low, double high) {
    return fmt::format("{:.4f},{:.4f}", real(low, high), real(low, high));
  }
  double real(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  int whole(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }
  double normal(double mean, double deviation) { return std::normal_distribution(mean, deviation)(random_); }

 private:
  std::mt19937 random_{1};
};

TEST_F(CleanPlaces, PointsInASquare) {
  for (const auto& square :
       {std::pair(0, 1), {0, 10}, {0, 100}, {0, 1000}, {-1, 1}, {-100, 100}, {-1000, 1000}}) {
    for (const char* const header : {"", "x,y\n"})
      expect_all_pass([&](int size) {
        return header + rows(size, [&](int) { return point(square.first, square.second); });
      });
  }
}

TEST_F(CleanPlaces, PointsOnAGrid) {
  for (const int side : {20, 100, 10'000})
    expect_all_pass([&](int size) {
      return rows(size, [&](int) { return fmt::format("{} {}", whole(0, side), whole(0, side)); });
    });
}

TEST_F(CleanPlaces, PointsRoundTheOriginAndInSpace) {
  expect_all_pass([&](int size) {
    return rows(size, [&](int) { return fmt::format("{},{}", normal(0, 10), normal(0, 10)); });
  });
  expect_all_pass([&](int size) {
    return "x,y,z\n" + rows(size, [&](int) { return fmt::format("{},{}", point(0, 100), real(0, 100)); });
  });
}

TEST_F(CleanPlaces, PlacesOnEarth) {
  for (const double spread : {0.1, 5.0, 30.0}) {
    expect_all_pass([&](int size) {
      const Point centre{real(-55, 55), real(-140, 140)};
      return "name,lat,lon\n" + rows(size, [&](int row) {
               return fmt::format("Stop {},{:.5f},{:.5f}", row, centre.x + real(-spread, spread),
                                  centre.y + real(-spread, spread));
             });
    });
  }
}

TEST_F(CleanPlaces, Tsplib) {
  for (const char* const format : {"{} {:.0f} {:.0f}", "{} {:.3f} {:.3f}"}) {
    expect_all_pass([&](int size) {
      return fmt::format("DIMENSION: {}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n", size) +
             rows(size, [&](int row) {
               return fmt::format(fmt::runtime(format), row + 1, real(0, 100), real(0, 100));
             });
    });
  }
}

TEST_F(CleanPlaces, Matrices) {
  expect_all_pass([&](int size) { return matrix(size, [&](int, int) { return real(0, 1); }); });
  expect_all_pass([&](int size) { return matrix(size, [&](int, int) { return whole(1, 99); }); });
  expect_all_pass([&](int size) {
    return matrix(
        size + 1, [&](int, int) { return whole(1, 99); }, 9999);
  });
  expect_all_pass([&](int size) {
    return matrix(size, [&](int, int) { return whole(0, 4) == 0 ? INFINITY : real(1, 1e5); });
  });
}

// Some stops are at one place, and others so near that their leg rounds to 0.
TEST_F(CleanPlaces, MatricesOfRoundedDistances) {
  expect_all_pass([&](int size) {
    std::vector<Point> stops(size);
    for (Point& stop : stops) stop = {whole(0, 3) * 10 + real(0, 1), whole(0, 1) * 10 + real(0, 1)};
    return matrix(size, [&](int from, int to) {
      return std::round(std::hypot(stops[from].x - stops[to].x, stops[from].y - stops[to].y));
    });
  });
}

TEST_F(CleanPlaces, ListsOfPairs) {
  for (const int kept_in_ten : {10, 3}) {
    expect_all_pass([&](int size) {
      std::string text = "from,to,km\n";
      for (int from = 0; from < size; ++from) {
        for (int to = from + 1; to < size; ++to) {
          const bool is_on_ring = to == from + 1 || to - from == size - 1;
          if (is_on_ring || whole(1, 10) <= kept_in_ten)
            text += fmt::format("Stop {},Stop {},{:.1f}\n", from, to, real(1, 500));
        }
      }
      return text;
    });
  }
}

}  // namespace
}  // namespace Atoll::tsp
