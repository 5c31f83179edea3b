add_library(atoll_rank STATIC
  dataset.cpp feature_blocks.cpp metrics.cpp model.cpp sparse_matrix.cpp
  scoring/basis.cpp scoring/cpu_scorer.cpp scoring/feature_statistics.cpp scoring/gpu_scorer.cpp
  scoring/scoring_data.cpp scoring/tiling.cpp
  training/best_feature.cpp training/model_selection.cpp training/ridge.cpp training/validated_ga.cpp
  training/weights_problem.cpp)
target_link_libraries(atoll_rank PUBLIC atoll_engine atoll_rank_kernels PRIVATE Eigen3::Eigen)

add_subdirectory(io)
