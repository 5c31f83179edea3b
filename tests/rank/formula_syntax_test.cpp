// How formulas are read and printed.
#include <cmath>

#include "rank/formula/printer.hpp"
#include "tests/rank/formulas.hpp"

namespace Atoll::rank {
namespace {

// At x = 3, y = -4, z = 0, a = 2 and b = 0.5.
double value_of_formula(const std::string& formula) {
  const std::array<float, 4> features{0, 3, -4, 0};
  Dataset data;
  data.width = 4;
  data.rows = 1;
  data.documents = {{features.data(), 0, 0}};
  return predict(formula_model(formula), data, 1).front();
}

template <class Print>
std::string printed(const std::string& formula, const Print& print) {
  const Model model = formula_model(formula, 2, -0.5);
  const Expression expression = parse_formula(model);
  const std::vector<double> values = model.parameter_values();
  return print(expression, expression.root(), {values, [&](int id) { return model.feature_names[id]; }});
}

std::string for_solr(const Expression& expression, int /*root*/, const Substitutions& names) {
  return to_function_query(expression, names);
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(FormulaSyntax, OperatorsBindAsInLucene) {
  const std::vector<std::pair<const char*, double>> cases{{"1 + a * x", 7},
                                                          {"x - y - 1", 6},
                                                          {"12 / x / a", 2},
                                                          {"-x * -y", -12},
                                                          {"- - x", 3},
                                                          {"+x", 3},
                                                          {"(1 + a) * x", 9},
                                                          {"x > 1 + 1", 1},
                                                          {"x < 3 == y >= 0", 1},
                                                          {"x <= 3 && y != 0", 1},
                                                          {"1 || 0 && 0", 1},
                                                          {"!x + !z", 1},
                                                          {"x && b", 1},
                                                          {"z ? 1 : y ? 2 : 3", 2},
                                                          {"x ? z ? 1 : 2 : 3", 2},
                                                          {"1.e1 + .5 + 2E-1", 10.7},
                                                          {"\n x\t*\r\n 0.5 ", 1.5},
                                                          {"min(x, y, z) + max(y, z, x, 1)", -1},
                                                          {"pow(abs(y), b)", 2},
                                                          {"sqrt(x * x + y * y)", 5},
                                                          {"ln(exp(x)) + log10(100)", 5}};
  for (const auto& [formula, value] : cases) EXPECT_DOUBLE_EQ(value_of_formula(formula), value) << formula;
}

TEST(FormulaSyntax, NanPassesThroughAMaximumButNotThroughTheBranchNotTaken) {
  EXPECT_TRUE(std::isnan(value_of_formula("max(1, ln(y))")));
  EXPECT_TRUE(std::isnan(value_of_formula("min(sqrt(y), 1)")));
  EXPECT_EQ(value_of_formula("z > 0 ? ln(z) : 7"), 7);
}

TEST(FormulaSyntax, AFeatureEqualsTheDecimalThatItWasReadFrom) {
  const std::array<float, 4> features{0, 4.1F, -0.3F, 0};
  Dataset data;
  data.width = 4;
  data.rows = 1;
  data.documents = {{features.data(), 0, 0}};
  EXPECT_EQ(predict(formula_model("x >= 4.1 && y == -0.3 && !(x < a)", 4.1), data, 1).front(), 1);
  EXPECT_EQ(printed("x >= 4.1", for_solr), "gte(sum(x),sum(4.099999904632568))");
}

// Lucene computes in double, from fields that hold the decimal or its nearest float.
TEST(FormulaPrinting, AThresholdBecomesTheBoundAtWhichRoundingMeetsIt) {
  const auto bound_in = [](const char* formula) {
    const std::string text = printed(formula, to_lucene_expression);
    return std::stod(text.substr(text.rfind(' ')));
  };
  const double low = bound_in("x / y >= 0.7");
  const double high = bound_in("x / y > 0.7");
  EXPECT_EQ(bound_in("x / y < 0.7"), low);
  EXPECT_EQ(bound_in("x / y <= 0.7"), high);
  EXPECT_EQ(static_cast<float>(low), 0.7F);
  EXPECT_EQ(static_cast<float>(high), 0.7F);
  EXPECT_LT(static_cast<float>(std::nextafter(low, 0.0)), 0.7F);
  EXPECT_GT(static_cast<float>(std::nextafter(high, 1.0)), 0.7F);
  EXPECT_EQ(printed("x > 2 && x / y > 0", to_lucene_expression), "x > 2 && x / y > 0");
}

TEST(FormulaPrinting, ALongChainStaysShallowForSolrOrIsRefused) {
  EXPECT_THAT(printed("x" + repeated(" - y", 990), for_solr),
              testing::StartsWith("sum(x,product(-1,y),product(-1,y),"));
  EXPECT_REFUSED(printed("x" + repeated(" / y", 990), for_solr), "which Solr cannot parse");
}

TEST(FormulaSyntax, AnErrorPointsAtItsPlace) {
  EXPECT_REFUSED(parse_formula(formula_model("x +\n  a * yy + 1")),
                 "line 2, column 7: 'yy' is neither a feature nor a parameter; did you mean 'y'?\n"
                 "    a * yy + 1\n"
                 "        ^");
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "column 1: the formula ends where it needs a number"},
      {"x + ", "column 4: the formula ends where it needs a number"},
      {"(x + y", "the formula ends where it needs an operator or ')'"},
      {"x ? y", "the formula ends where it needs an operator or ':'"},
      {"x y", "column 3: expected an operator"},
      {"x ^ 2", "write a power as pow(x, y)"},
      {"x ** 2", "write a power as pow(x, y)"},
      {"x = 2", "compare with =="},
      {"x > 1 and y > 1", "join conditions with &&"},
      {"1 + log(x)", "column 5: there is no function 'log'; write ln or log10"},
      {"sqr(x)", "did you mean 'sqrt'? There are abs, exp, ln, log10, max, min, pow, sqrt"},
      {"_score * x", "log it as a column"},
      {"pow(x)", "pow takes 2 arguments, not 1"},
      {"abs(x, y)", "abs takes 1 argument, not 2"},
      {"max(x)", "max takes at least 2 arguments, not 1"},
      {"010 * x", "as octal"},
      {"1e999", "'1e999' is out of range"},
      {"x × y", "column 3: expected an operator"}};
  for (const auto& [formula, words] : cases) {
    const Model model = formula_model(formula);
    EXPECT_REFUSED(parse_formula(model), words);
  }
}

TEST(FormulaSyntax, SizeIsLimited) {
  EXPECT_EQ(value_of_formula(repeated("(", 64) + "x" + repeated(")", 64)), 3);
  EXPECT_REFUSED(value_of_formula(repeated("(", 65) + "x" + repeated(")", 65)), "nested over 64 deep");
  EXPECT_REFUSED(value_of_formula(repeated("-", 5000) + "x"), "nested over 64 deep");
  EXPECT_EQ(value_of_formula(repeated("x+", 999) + "x"), 3000);
  EXPECT_REFUSED(value_of_formula(repeated("x+", 1000) + "x"), "over 1000 operations");
  EXPECT_REFUSED(value_of_formula("x" + repeated(" ", kMaxFormulaBytes)), "over the limit of 16384 bytes");
}

TEST(FormulaSyntax, AHeadingIsSpeltWithUnderscores) {
  Model model = formula_model("title_bm25 + _2nd + gr__e.raw");
  model.feature_names = {"", "title bm25", "2nd", "größe.raw"};
  EXPECT_THAT(parse_formula(model).used(Node::Kind::kFeature), testing::ElementsAre(1, 2, 3));

  model.formula = "x_y";
  model.feature_names = {"", "x-y", "x y", "z"};
  EXPECT_REFUSED(parse_formula(model), "several columns are spelt 'x_y'");
  model.feature_names[3] = "x_y";
  EXPECT_THAT(parse_formula(model).used(Node::Kind::kFeature), testing::ElementsAre(3));
  model.feature_names[1] = "a";
  EXPECT_REFUSED(parse_formula(model), "the parameter 'a' has the name of a feature");
}

TEST(FormulaPrinting, AnExpressionHasOnlyTheBracketsThatItNeeds) {
  EXPECT_EQ(printed("((x - (y - z)) - 1) * (a / (b * x))", to_lucene_expression),
            "(x - (y - z) - 1) * (2 / ((-0.5) * x))");
  EXPECT_EQ(printed("max(x, y, z) + - -x", to_lucene_expression), "max(x, max(y, z)) + -(-x)");
}

// Lucene would take 0.5 for false.
TEST(FormulaPrinting, EveryConditionBecomesAComparison) {
  EXPECT_EQ(printed("x && y > 1 ? !z : a", to_lucene_expression), "(x != 0) && y > 1 ? !(z != 0) : 2");
  EXPECT_EQ(printed("x ? -y + z + b : z != 1", for_solr),
            "if(not(eq(sum(x),0)),sum(product(-1,y),z,-0.5),not(eq(sum(z),sum(1))))");
}

}  // namespace
}  // namespace Atoll::rank
