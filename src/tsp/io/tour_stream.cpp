#include "tsp/io/tour_stream.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/npz.hpp"
#include "tsp/io/batch_archive.hpp"

namespace Atoll::tsp {
namespace {

// What spreadsheets, Python and JSON put between and round numbers.
constexpr std::string_view kPunctuation = ",;\"[]()";

// As before the header that numpy.savetxt writes.
constexpr char kCommentMark = '#';

// Null for a text. A pipe can be opened only once, so it must be one.
std::unique_ptr<NpyStream> open_tour_array(const std::filesystem::path& file) {
  if (is_standard_input(file) || !std::filesystem::is_regular_file(file)) return nullptr;
  if (!is_zip(file)) return NpyStream::open(file);
  BatchArchive archive = open_batch_archive(file);
  if (!archive.tours)
    throw InputError(file, "the archive has no array of tours; give one of shape (count, n)");
  return std::move(archive.tours);
}

}  // namespace

TourStream::TourStream(const std::filesystem::path& file, const Encoding& encoding)
    : file_(file), array_(open_tour_array(file)) {
  if (!array_) {
    lines_.emplace(file, encoding);
  } else if (array_->shape().size() != kTourAxes || array_->shape().back() == 0) {
    throw InputError(file, fmt::format("the array's shape is ({}); give (count, n), with a tour in each row",
                                       fmt::join(array_->shape(), ", ")));
  }
}

StreamedTour TourStream::next(int cities) {
  const std::optional<Row> row = next_row();
  if (!row) {
    const std::string complaint =
        fmt::format("there are only {} tour(s); give one for each instance", tours_);
    if (first_empty_line_)
      throw InputError(file_, *first_empty_line_, "this line is empty, and " + complaint);
    throw InputError(file_, complaint);
  }
  NumberedTour numbered = with_origin(row->origin, [&] { return tour_from_numbers(row->numbers, cities); });
  if (tours_++ == 0) first_number_ = numbered.first_number;
  if (numbered.first_number != first_number_) {
    throw InputError(
        row->origin,
        fmt::format("this tour counts its cities from {}, and the first from {}; number all alike",
                    numbered.first_number, first_number_));
  }
  return {std::move(numbered), row->origin};
}

void TourStream::finish() {
  if (const std::optional<Row> row = next_row()) {
    throw InputError(
        row->origin,
        fmt::format("the batch has only {} instance(s); give one tour for each, and no header", tours_));
  }
}

std::optional<TourStream::Row> TourStream::next_row() {
  if (lines_) return next_line(*lines_);
  std::string origin = fmt::format("{}[{}]", file_.string(), array_->position());
  std::vector<double> numbers = array_->next();
  if (numbers.empty()) return std::nullopt;
  return Row{std::move(numbers), std::move(origin)};
}

// Passes over lines without numbers. If one stands for an unsolved instance, the tours will be too few.
std::optional<TourStream::Row> TourStream::next_line(LineStream& lines) {
  while (const std::optional<StreamedLine> line = lines.next()) {
    if (line->text.starts_with(kCommentMark)) continue;
    std::string text(line->text);
    std::ranges::replace_if(
        text, [](char letter) { return kPunctuation.find(letter) != std::string_view::npos; }, ' ');
    std::string origin = line_of(file_, line->number);
    std::vector<double> numbers = with_origin(origin, [&] { return parse_city_numbers(text); });
    if (!numbers.empty()) return Row{std::move(numbers), std::move(origin)};
    if (!first_empty_line_) first_empty_line_ = line->number;
  }
  return std::nullopt;
}

}  // namespace Atoll::tsp
