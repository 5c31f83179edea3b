#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "io/output_file.hpp"
#include "rank/app/results.hpp"
#include "rank/training/front.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr const char* kFrontTable = "front.csv";

std::string file_of_point(std::size_t point) { return fmt::format("front-{:02}.json", point); }

}  // namespace

std::vector<std::string> front_file_names() {
  std::vector<std::string> names{kFrontTable};
  for (int point = 0; point < kMaxFrontPoints; ++point) names.push_back(file_of_point(point));
  return names;
}

void write_front(const RankResult& result, const ColumnNames& columns, const std::filesystem::path& folder) {
  for (std::size_t stale = result.front.size(); stale < kMaxFrontPoints; ++stale)
    std::filesystem::remove(folder / file_of_point(stale));
  std::string table = "model,part,fitness,secondary\n";
  for (std::size_t point = 0; point < result.front.size(); ++point) {
    Model model = result.front[point].model;
    model.columns = columns;
    write_file(folder / file_of_point(point), format_model(model));
    for (const auto& [part, fitness, secondary] : result.front[point].parts)
      table += fmt::format("{},{},{:.9g},{:.12g}\n", file_of_point(point), part, fitness, secondary);
  }
  write_file(folder / kFrontTable, table);
}

Json front_fields(const RankResult& result, const std::string& secondary) {
  Json points = Json::array();
  for (const FrontPoint& point : result.front) {
    Json fields{{"model", file_of_point(points.size())}};
    for (const auto& [part, fitness, sum] : point.parts)
      fields[part] = {{"fitness", fitness}, {"secondary", sum}};
    points.push_back(fields);
  }
  return {{"secondary", secondary}, {"chosen", result.chosen_point}, {"points", points}};
}

std::string front_text(const RankResult& result, const std::string& secondary) {
  if (result.front.empty()) return "";
  std::string text =
      fmt::format("the front: {}, and the discounted sum of {}\n{:15}", result.model.fitness,
                  replace_control_characters(secondary.substr(secondary.starts_with('-') ? 1 : 0), '?'), "");
  for (const FrontPoint::Figures& figures : result.front[0].parts)
    text += fmt::format("{:>21}", figures.part);
  text += '\n';
  for (std::size_t point = 0; point < result.front.size(); ++point) {
    text += "  " + file_of_point(point);
    for (const FrontPoint::Figures& figures : result.front[point].parts)
      text += fmt::format("{:10.4f} {:10.5g}", figures.fitness, figures.secondary);
    text += point == result.chosen_point ? "  (model.json)\n" : "\n";
  }
  return text;
}

}  // namespace Atoll::rank
