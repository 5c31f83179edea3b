// What the exports share: a model as a weighted sum of inputs that an engine can compute.
#pragma once

#include <string>
#include <vector>

#include "io/json.hpp"
#include "rank/io/exports.hpp"

namespace Atoll::rank {

// Something that an engine multiplies by a weight: a feature, one ramp of it, or a whole formula.
struct Input {
  std::string name;
  double weight = 0;
  double influence = 0;
  std::string expression = {};  // in Lucene's syntax, unless it is a feature
};

// Throws InputError if a name cannot stand in an expression that needs it.
std::vector<Input> inputs_of(const Model& model, const ExportOptions& options);

// What the engine calls the feature.
std::string exported_name(int feature, const Model& model, const ExportOptions& options);
// The same for an expression. Throws InputError if the name cannot stand in one.
std::string exported_variable(int feature, const Model& model, const ExportOptions& options);

// What must be added to the weighted inputs, or 0.
double lift_for(const Model& model, const ExportOptions& options);

// Linear formats have no constant term, but a normaliser that subtracts a mean from one input adds one.
const Input& carrier_of_lift(const std::vector<Input>& inputs);

// An object of each input's name and weight.
Json weights_of(const std::vector<Input>& inputs);

// Throws the InputError for a model that a format cannot hold.
[[noreturn]] void refuse_export(const Model& model, const char* format);

}  // namespace Atoll::rank
