#include "vrp/groups.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "cluster/threads.hpp"

namespace Atoll::vrp {
namespace {

// A customer's best moves are spread over about so many routes, so a group has them even if they are long.
constexpr double kLeastRoutes = 11;
constexpr int kLongestPiece = 300;
// A region needs some of its positions for the routes that it adds.
constexpr double kUsualPositions = 0.97 * kMaxPositions;

double positions_of(const Solution& solution) {
  std::size_t positions = solution.routes.size();
  for (const Route& route : solution.routes) positions += route.size();
  return static_cast<double>(positions);
}

double usual_piece(const Solution& solution) {
  return std::min<double>(positions_of(solution) / solution.vehicles(), kLongestPiece);
}

// At each customer, so that the rest of the route is on time.
std::vector<int> latest_beginnings(const Prepared& prepared, const Route& route) {
  std::vector<int> latest(route.size());
  int next = kDepot;
  int due = prepared.needs(kDepot).closes;
  for (int index = static_cast<int>(route.size()) - 1; index >= 0; --index) {
    const Needs& needs = prepared.needs(route[index]);
    due = latest[index] =
        std::min(due - prepared.legs().cost(route[index], next) - needs.service, needs.closes);
    next = route[index];
  }
  return latest;
}

// Some pieces that are to make so many groups.
struct Part {
  std::span<int> indices;
  int groups;

  int size() const { return static_cast<int>(indices.size()); }
  bool is_group() const { return size() == 1 || (groups == 1 && size() <= kMaxPiecesInGroup); }
};

// By how much nearer each piece is to one random customer than to another. That needs no coordinates, and in
// a plane it cuts in a random direction.
std::pair<Part, Part> halve(const geo::Metric& metric, std::span<const Piece> pieces, Part part,
                            Draws draws) {
  constexpr int kSamples = 3;
  const auto draw_customer = [&](int piece) {
    const std::span<const int> customers = pieces[piece].customers;
    return customers[draws.below(static_cast<int>(customers.size()))];
  };
  const int one = draw_customer(part.indices[draws.below(part.size())]);
  const int other = draw_customer(part.indices[draws.below(part.size())]);
  std::vector<std::pair<double, int>> sides;
  sides.reserve(part.indices.size());
  std::int64_t positions = 0;
  for (const int piece : part.indices) {
    double side = 0;
    for (int sample = 0; sample < kSamples; ++sample) {
      const int customer = draw_customer(piece);
      side += metric.between(one, customer) - metric.between(other, customer);
    }
    sides.emplace_back(side, piece);
    positions += pieces[piece].positions();
  }
  std::ranges::sort(sides);
  std::ranges::transform(sides, part.indices.begin(), &std::pair<double, int>::second);

  const int groups = std::max(part.groups, 2);
  int middle = 1;
  std::int64_t wanted = positions * (groups / 2) / groups - pieces[part.indices[0]].positions();
  for (; middle < part.size() - 1 && 2 * wanted > pieces[part.indices[middle]].positions(); ++middle)
    wanted -= pieces[part.indices[middle]].positions();
  return {{part.indices.first(middle), groups / 2}, {part.indices.subspan(middle), groups - groups / 2}};
}

}  // namespace

double usual_groups(const Solution& solution) {
  constexpr double kUsualPieces = 0.85 * kMaxPiecesInGroup;
  const double positions = std::max(kLeastRoutes * usual_piece(solution), kUsualPositions);
  return std::max({positions_of(solution) / positions, solution.vehicles() / kUsualPieces, 1.0});
}

bool has_long_routes(const Solution& solution) {
  return std::min(kLeastRoutes * usual_piece(solution), positions_of(solution)) > 1.5 * kMaxPositions;
}

Piece whole_route(const Prepared& prepared, std::span<const int> customers) {
  return {customers, kDepot, kDepot, {prepared.capacity(), 0, prepared.needs(kDepot).closes}};
}

// Anchors lie at even steps from a random offset, with a customer or more on both sides.
void cut_route(const Prepared& prepared, const Route& route, Random& random, std::vector<Piece>& pieces) {
  const auto size = static_cast<int>(route.size());
  const Piece whole = whole_route(prepared, route);
  if (size <= kLongestPiece) return pieces.push_back(whole);

  std::vector<int> ends;
  for (int anchor = 1 + random.below(kLongestPiece - 1); anchor < size - 1; anchor += kLongestPiece)
    ends.push_back(anchor);
  ends.push_back(size);
  int slack = prepared.capacity() - prepared.load_of(route);
  const bool is_timed = prepared.model().is_timed;
  const std::vector<int> latest = is_timed ? latest_beginnings(prepared, route) : std::vector<int>();

  int begin = 0;
  int time = 0;
  for (int left = static_cast<int>(ends.size()); const int end : ends) {
    Piece piece{whole.customers.subspan(begin, end - begin),
                begin > 0 ? route[begin - 1] : kDepot,
                end < size ? route[end] : kDepot,
                {slack / left, time, whole.limits.arrives}};
    slack -= piece.limits.capacity;
    piece.limits.capacity += prepared.load_of(piece.customers);
    for (int at = begin; is_timed && end < size && at <= end; ++at) {
      const Needs& needs = prepared.needs(route[at]);
      time = std::max(time + prepared.legs().cost(at > 0 ? route[at - 1] : kDepot, route[at]), needs.opens);
      if (at == end) piece.limits.arrives = time += (latest[end] - time) / left;
      time += needs.service;
    }
    pieces.push_back(piece);
    begin = end + 1;
    --left;
  }
}

// Level by level, so that threads can share each.
std::vector<std::vector<int>> group_pieces(const geo::Metric& metric, std::span<const Piece> pieces,
                                           int wanted, Random& random, int threads) {
  std::vector<int> order(pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::vector<int>> groups;
  for (std::vector<Part> level{{order, wanted}}; !level.empty();) {
    for (const Part& part : level) {
      if (part.is_group()) groups.emplace_back(part.indices.begin(), part.indices.end());
    }
    std::erase_if(level, [](const Part& part) { return part.is_group(); });
    const std::uint32_t word = random.bits();
    std::vector<Part> halves(2 * level.size());
    parallel_for(threads, std::ssize(level), [&](std::int64_t index, int /*thread*/) {
      std::tie(halves[2 * index], halves[2 * index + 1]) =
          halve(metric, pieces, level[index], Draws(bits_for(static_cast<int>(index), word)));
    });
    level = std::move(halves);
  }
  return groups;
}

}  // namespace Atoll::vrp
