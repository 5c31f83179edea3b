#include <fmt/ranges.h>

#include <array>
#include <cctype>
#include <charconv>
#include <map>
#include <set>

#include "rank/io/export_inputs.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// A feature that a linear model does not use has the weight 0.
std::map<std::string, double> values_by_name(const Model& model, const ExportOptions& options) {
  std::map<std::string, double> values;
  if (model.kind == ModelKind::kAdditive)
    throw InputError("an additive model has curves, which no template holds; give --format instead");
  for (const auto& [name, value] : model.parameters) values[name] = value;
  if (model.kind == ModelKind::kFormula) return values;
  for (int feature = model.first_id; feature < model.width; ++feature)
    values[exported_name(feature, model, options)] = 0;
  for (const Term& term : model.terms) values[exported_name(term.feature, model, options)] = term.weight;
  return values;
}

// Exactly, but without an exponent, which Lucene's query syntax does not take in a boost.
std::string plain_decimal(double value) {
  std::array<char, 400> digits{};
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), value + 0.0, std::chars_format::fixed).ptr};
}

// A minus before a negative value cancels with it, since two in a row are no number.
void append_value(std::string& query, double value) {
  if (value < 0 && query.ends_with('-')) {
    query.pop_back();
    const bool subtracts = !query.empty() && (std::isalnum(static_cast<unsigned char>(query.back())) != 0 ||
                                              query.back() == ')');
    query += (subtracts ? "+" : "") + plain_decimal(-value);
  } else {
    query += plain_decimal(value);
  }
}

}  // namespace

std::string fill_template(const Model& model, std::string_view text, const ExportOptions& options) {
  const std::map<std::string, double> values = values_by_name(model, options);
  std::set<std::string> filled;
  std::set<std::string> others;
  std::string query;
  for (std::size_t close = text.find("}}"); close != std::string_view::npos; close = text.find("}}")) {
    const std::string_view piece = text.substr(0, close + 2);
    text.remove_prefix(piece.size());
    const std::size_t open = piece.rfind("{{");
    const std::string name(open == std::string_view::npos ? ""
                                                          : trim(piece.substr(open + 2, close - open - 2)));
    if (const auto found = values.find(name); found != values.end()) {
      query += piece.substr(0, open);
      if (found->second < 0 && query.ends_with('^'))
        options.checks.refuse(
            "template", "",
            fmt::format(
                "{} is {:g}, and Lucene takes no negative boost; train with a bound or with rank.increasing",
                quote(name), found->second));
      append_value(query, found->second);
      filled.insert(name);
    } else {
      query += piece;
      if (!name.empty()) others.insert(name);
    }
  }

  for (const auto& [name, value] : values) {
    if (filled.contains(name) || (value == 0 && model.kind != ModelKind::kFormula)) continue;
    const std::optional<std::string> slip = close_match(name, {others.begin(), others.end()});
    options.checks.refuse(
        "template", "",
        fmt::format("the template has no {}, so the engine would not rank as the model does{}",
                    quote("{{" + name + "}}"), slip ? "; it has " + quote(*slip) : ""));
  }
  for (const std::string& name : others)
    options.observer->note(quote("{{" + name + "}}") + " is not the model's, and stays as it is");
  return query.append(text);
}

}  // namespace Atoll::rank
