add_library(atoll_tsp STATIC
  cell.cpp headings.cpp instance.cpp itinerary.cpp matrix_table.cpp obvious.cpp point_table.cpp reader.cpp route.cpp
  route_files.cpp table.cpp tour_file.cpp tour_lengths.cpp tour_problem.cpp tsplib.cpp tsplib_document.cpp
  eax/candidates.cpp eax/cpu_replica.cpp eax/island.cpp eax/kd_tree.cpp eax/reduction.cpp eax/sizing.cpp
  eax/strategy.cpp)
target_link_libraries(atoll_tsp PUBLIC atoll_engine atoll_tsp_kernels)
# Rounding vectorises only when it need not raise floating-point exceptions. No value changes.
set_source_files_properties(tour_lengths.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# Alone, so that the hot loops' inlining does not depend on their neighbours.
set_source_files_properties(eax/cpu_replica.cpp tour_problem.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
