add_library(atoll_rank STATIC
  alignment.cpp dataset.cpp feature_blocks.cpp metrics.cpp model.cpp paired_test.cpp sparse_matrix.cpp
  formula/compiler.cpp formula/expression.cpp formula/expression_builder.cpp formula/formula_data.cpp
  formula/formula_scorer.cpp formula/names.cpp formula/parser.cpp formula/printer.cpp
  fusion/fusion_model.cpp fusion/pool.cpp
  scoring/basis.cpp scoring/cpu_scorer.cpp scoring/feature_statistics.cpp scoring/gpu_scorer.cpp
  scoring/metric_data.cpp scoring/scoring_data.cpp scoring/tiling.cpp
  training/best_feature.cpp training/constraints.cpp training/lambda_rank.cpp training/model_selection.cpp
  training/ridge.cpp training/validated_ga.cpp training/weights_problem.cpp)
target_link_libraries(atoll_rank PUBLIC atoll_engine atoll_rank_kernels PRIVATE atoll_headers atoll_io Eigen3::Eigen)

add_subdirectory(io)
