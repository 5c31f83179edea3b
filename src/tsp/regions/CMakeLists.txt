add_library(atoll_tsp_regions STATIC
  cells.cpp edge_lengths.cpp exchanges.cpp first_order.cpp join.cpp opening.cpp partition.cpp pass.cpp pass_costs.cpp
  planner.cpp region.cpp region_pass.cpp region_solvers.cpp restarts.cpp strategy.cpp whole_graphs.cpp whole_pass.cpp)
target_link_libraries(atoll_tsp_regions PUBLIC atoll_tsp atoll_tsp_bound)
