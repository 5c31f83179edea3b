// The cheapest cylindrical vessel that holds a given volume: a textbook problem with integers and
// constraints.
#include <atoll.hpp>

#include <cmath>

namespace {

constexpr double kPlateStep = 0.0625;  // plates come in sixteenths of an inch
constexpr double kVolume = 1'296'000;

// The cost, and then three constraints.
std::vector<double> assess(const std::vector<double>& point) {
  const double shell = kPlateStep * point[0];
  const double head = kPlateStep * point[1];
  const double radius = point[2];
  const double length = point[3];
  const double cost = 0.6224 * shell * radius * length + 1.7781 * head * radius * radius +
                      shell * shell * (3.1661 * length + 19.84 * radius);
  const double volume = M_PI * radius * radius * (length + 4 * radius / 3);
  return {cost, 0.0193 * radius - shell, 0.00954 * radius - head, kVolume - volume};
}

}  // namespace

int main(int argc, char** argv) {
  using Atoll::Parameter;
  const Atoll::BlackBox box{{Parameter::whole("shell", 1, 99),
                             Parameter::whole("head", 1, 99),
                             {"radius", 10, 200},
                             {"length", 10, 200}},
                            assess};
  return Atoll::solve(argc, argv, box);
}
