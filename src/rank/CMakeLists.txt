atoll_layer(rank
  SOURCES aim.cpp alignment.cpp annotations.cpp arrays.cpp checks.cpp data_checks.cpp dataset.cpp evaluation.cpp feature_blocks.cpp
    fine_features.cpp formula/compiler.cpp formula/expression.cpp formula/expression_builder.cpp
    formula/formula_data.cpp formula/formula_scorer.cpp formula/formula_trainer.cpp formula/local_problem.cpp
    formula/names.cpp formula/parser.cpp formula/printer.cpp formula/solr_printer.cpp fusion/fusion_model.cpp
    fusion/fusion_trainer.cpp fusion/pool.cpp fusion/run_checks.cpp fusion/solve.cpp measure.cpp metrics.cpp model.cpp
    paired_test.cpp solve.cpp sparse_matrix.cpp tied_ranking.cpp
  PUBLIC_HEADERS api.hpp dataset.hpp fusion/solve.hpp measure.hpp model.hpp options.hpp solve.hpp trec.hpp)
atoll_layer(rank_training
  SOURCES scoring/basis.cpp scoring/cpu_scorer.cpp scoring/feature_statistics.cpp scoring/gpu_scorer.cpp
    scoring/metric_data.cpp scoring/scoring_data.cpp scoring/tiling.cpp training/best_feature.cpp
    training/constraints.cpp training/folds.cpp training/front.cpp training/lambda_rank.cpp training/model_selection.cpp
    training/prepare.cpp training/refined_front.cpp training/ridge.cpp training/split.cpp training/trainer.cpp
    training/validated_ga.cpp training/weights_problem.cpp training/weights_trainer.cpp)
atoll_layer(rank_clicks SOURCES clicks/bias_from_grades.cpp clicks/bias_from_moves.cpp clicks/click_labels.cpp)
atoll_layer(rank_io
  SOURCES io/export_elasticsearch.cpp io/export_inputs.cpp io/export_solr.cpp io/export_template.cpp io/export_text.cpp io/exports.cpp
    io/feature_names.cpp io/groups.cpp io/model_file.cpp io/reader.cpp io/rows.cpp io/scores.cpp
    io/sparse_rows.cpp io/synthetic.cpp io/table_checks.cpp io/table_layout.cpp io/table_rows.cpp io/trec_files.cpp
    io/trec_rows.cpp)
atoll_layer(rank_app
  SOURCES app/commands.cpp app/comparison.cpp app/comparison_view.cpp app/formula_view.cpp app/front_files.cpp
    app/front_view.cpp app/input.cpp app/keys.cpp
    app/metrics_command.cpp app/model_view.cpp app/problem.cpp app/results.cpp)
target_compile_options(atoll_rank_app PRIVATE ${ATOLL_QUICK_TO_COMPILE})
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels/rank kernels)
