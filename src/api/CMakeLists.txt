add_library(atoll_api STATIC
  checks.cpp custom.cpp rank.cpp rank_arrays.cpp rank_split.cpp session.cpp tsp.cpp tsp_checks.cpp)
target_link_libraries(atoll_api PUBLIC atoll_custom atoll_rank atoll_rank_io atoll_tsp)
