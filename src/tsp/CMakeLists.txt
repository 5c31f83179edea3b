add_library(atoll_tsp STATIC
  cell.cpp instance.cpp matrix_table.cpp obvious.cpp point_table.cpp reader.cpp route.cpp route_files.cpp table.cpp
  tour_lengths.cpp tour_problem.cpp tsplib.cpp tsplib_document.cpp
  eax/candidates.cpp eax/cpu_replica.cpp eax/island.cpp eax/kd_tree.cpp eax/reduction.cpp eax/sizing.cpp
  eax/strategy.cpp)
target_link_libraries(atoll_tsp PUBLIC atoll_engine atoll_tsp_kernels PRIVATE nlohmann_json::nlohmann_json)
# Rounding vectorises only when it need not raise floating-point exceptions. No value changes.
set_source_files_properties(tour_lengths.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
