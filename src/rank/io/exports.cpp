#include "rank/io/exports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

struct ExportFormat {
  const char* name;
  std::string (*write)(const Model&, const ExportOptions&);
};

constexpr std::array<ExportFormat, 5> kExportFormats{{{"elasticsearch", to_elasticsearch},
                                                      {"expression", to_expression},
                                                      {"opensearch", to_opensearch},
                                                      {"ranklib", to_ranklib},
                                                      {"solr", to_solr}}};

}  // namespace

std::vector<std::string> export_formats() {
  std::vector<std::string> names(kExportFormats.size());
  std::ranges::transform(kExportFormats, names.begin(), &ExportFormat::name);
  return names;
}

std::string export_model(const Model& model, const std::string& format, const ExportOptions& options) {
  const auto* const found = std::ranges::find(kExportFormats, format, &ExportFormat::name);
  if (found == kExportFormats.end())
    throw InputError(
        fmt::format("format cannot be {}; give one of {}", quote(format), fmt::join(export_formats(), ", ")));
  if (!options.store.empty() && (format != "solr" || model.kind == ModelKind::kFormula))
    throw InputError("only Solr's linear and additive models have a feature store; drop --store");
  if (model.needs_double && format != "expression") {
    options.checks.refuse(
        "precision", "",
        "the model uses a feature whose values differ by less than the engine's 32-bit floats hold, as "
        "timestamps do; train on an age in its place, or export an expression");
  }
  return found->write(model, options);
}

}  // namespace Atoll::rank
