atoll_layer(tsp
  SOURCES batch/run_pools.cpp batch/search.cpp batch/solve.cpp batch/task.cpp batch/tour_batch.cpp checks.cpp
    classic/classic_problem.cpp classic/tour_lengths.cpp eax/cpu_replica.cpp eax/eax.cpp eax/island.cpp eax/sizing.cpp
    eax/tour_delta.cpp
    exact/arc_costs.cpp exact/assignment.cpp exact/branch_and_bound.cpp exact/subtours.cpp graph/candidate_graph.cpp
    graph/candidates.cpp hamiltonian.cpp instance.cpp itinerary.cpp lattice.cpp local/chained_search.cpp
    local/double_bridge.cpp local/greedy.cpp local/lin_kernighan.cpp local/search_graph.cpp lower_bound.cpp
    passable.cpp prepare.cpp repeats.cpp search.cpp solve.cpp tour_spec.cpp trivial.cpp
  PUBLIC_HEADERS api.hpp batch/solve.hpp instance.hpp options.hpp solve.hpp)
atoll_layer(tsp_passes
  SOURCES bound/held_karp.cpp bound/hierarchies.cpp bound/matrix_tree.cpp bound/nearest_edges.cpp bound/relaxation.cpp
    bound/sparse_graph.cpp bound/spatial_tree.cpp bound/step_rule.cpp regions/cells.cpp regions/edge_lengths.cpp
    regions/exchanges.cpp regions/first_order.cpp regions/join.cpp regions/opening.cpp regions/partition.cpp
    regions/pass.cpp regions/pass_costs.cpp regions/planner.cpp regions/region.cpp regions/region_pass.cpp
    regions/region_solvers.cpp regions/regions.cpp regions/restarts.cpp regions/whole_graphs.cpp
    regions/whole_pass.cpp)
atoll_layer(tsp_io
  SOURCES io/batch_archive.cpp io/batch_line.cpp io/batch_reader.cpp io/reader.cpp io/route_files.cpp
    io/tour_file.cpp io/tour_numbers.cpp io/tour_stream.cpp)
atoll_layer(tsp_app
  SOURCES app/batch_input.cpp app/batch_length.cpp app/batch_results.cpp app/batch_view.cpp app/bound_text.cpp
    app/commands.cpp app/input.cpp app/keys.cpp app/problem.cpp app/results.cpp app/route_view.cpp)
target_compile_options(atoll_tsp_app PRIVATE ${ATOLL_QUICK_TO_COMPILE})
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels/tsp kernels)

# Rounding vectorises only when it need not raise floating-point exceptions. No value changes.
set_source_files_properties(classic/tour_lengths.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# Alone, so that the hot loops' inlining does not depend on their neighbours.
set_source_files_properties(batch/run_pools.cpp classic/classic_problem.cpp eax/cpu_replica.cpp
  local/lin_kernighan.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
