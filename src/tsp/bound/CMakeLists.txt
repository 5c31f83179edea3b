add_library(atoll_tsp_bound STATIC
  held_karp.cpp hierarchies.cpp matrix_tree.cpp nearest_edges.cpp relaxation.cpp sparse_graph.cpp spatial_tree.cpp
  step_rule.cpp)
target_link_libraries(atoll_tsp_bound PUBLIC atoll_tsp)
