add_library(atoll_rank_files STATIC
  chunks.cpp dataset.cpp exports.cpp groups.cpp metrics.cpp model.cpp model_file.cpp reader.cpp rows.cpp
  scores.cpp sparse_rows.cpp synthetic.cpp table_header.cpp table_layout.cpp table_rows.cpp)
target_link_libraries(atoll_rank_files PUBLIC atoll_cluster PRIVATE atoll_headers)

add_library(atoll_rank STATIC
  baselines.cpp basis.cpp cpu_scorer.cpp gpu_scorer.cpp lineup.cpp ridge.cpp tiling.cpp validated.cpp
  weights_problem.cpp)
target_link_libraries(atoll_rank PUBLIC atoll_engine atoll_rank_files atoll_rank_kernels PRIVATE Eigen3::Eigen)
