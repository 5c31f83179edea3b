add_library(atoll_tsp STATIC
  hamiltonian.cpp instance.cpp itinerary.cpp passable.cpp places.cpp route.cpp trivial.cpp
  batch/cpu_run_pool.cpp batch/instances.cpp batch/scheduler.cpp batch/search.cpp batch/worker.cpp
  batch/worker_threads.cpp
  classic/tour_lengths.cpp classic/tour_problem.cpp
  eax/cpu_replica.cpp eax/island.cpp eax/sizing.cpp eax/strategy.cpp
  graph/candidate_graph.cpp graph/candidates.cpp graph/kd_tree.cpp
  local/chained_search.cpp local/double_bridge.cpp local/greedy.cpp local/lin_kernighan.cpp
  local/search_graph.cpp)
target_link_libraries(atoll_tsp PUBLIC atoll_engine atoll_tsp_kernels)
# Rounding vectorises only when it need not raise floating-point exceptions. No value changes.
set_source_files_properties(classic/tour_lengths.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# Alone, so that the hot loops' inlining does not depend on their neighbours.
set_source_files_properties(batch/cpu_run_pool.cpp classic/tour_problem.cpp eax/cpu_replica.cpp
  local/lin_kernighan.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(bound)
add_subdirectory(io)
add_subdirectory(regions)
