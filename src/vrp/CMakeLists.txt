atoll_layer(vrp
  SOURCES api.cpp batch/route_batch.cpp checks.cpp contraction.cpp crossover.cpp exact.cpp generation.cpp graft.cpp
    groups.cpp itinerary.cpp partition.cpp population.cpp prepare.cpp savings.cpp schedule.cpp search.cpp
    solution.cpp solve.cpp split.cpp task.cpp trials.cpp
  PUBLIC_HEADERS api.hpp instance.hpp options.hpp)
atoll_layer(vrp_io
  SOURCES io/batch_reader.cpp io/named_parts.cpp io/reader.cpp io/route_files.cpp io/solomon.cpp io/vrplib.cpp)
atoll_layer(vrp_app
  SOURCES app/batch_input.cpp app/batch_results.cpp app/cost_command.cpp app/keys.cpp app/problem.cpp app/routes_view.cpp)
target_compile_options(atoll_vrp_app PRIVATE ${ATOLL_QUICK_TO_COMPILE})
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels/vrp kernels)
