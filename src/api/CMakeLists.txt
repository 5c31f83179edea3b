add_library(atoll_api STATIC
  batch.cpp batch_session.cpp batch_task.cpp
  checks.cpp custom.cpp rank.cpp rank_arrays.cpp rank_split.cpp session.cpp
  tsp.cpp tsp_bound.cpp tsp_checks.cpp tsp_places.cpp tsp_search.cpp)
target_link_libraries(atoll_api PUBLIC atoll_custom atoll_rank atoll_rank_io atoll_tsp_regions)
