add_library(atoll_api STATIC
  batch.cpp batch_session.cpp batch_task.cpp
  checks.cpp custom.cpp session.cpp
  fusion.cpp rank.cpp rank_arrays.cpp rank_checks.cpp rank_evaluation.cpp rank_formula.cpp rank_fusion.cpp
  rank_metrics.cpp rank_split.cpp rank_trainer.cpp rank_weights.cpp
  tsp.cpp tsp_bound.cpp tsp_checks.cpp tsp_places.cpp tsp_search.cpp)
target_link_libraries(atoll_api PUBLIC atoll_custom atoll_rank atoll_rank_io atoll_tsp_regions)
