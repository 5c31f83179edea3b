atoll_layer(vrp
  SOURCES crossover.cpp itinerary.cpp partition.cpp prepare.cpp savings.cpp schedule.cpp search.cpp solution.cpp
    solve.cpp trials.cpp io/reader.cpp io/route_files.cpp io/solomon.cpp io/vrplib.cpp)
atoll_layer(vrp_app SOURCES app/cost_command.cpp app/keys.cpp app/problem.cpp app/routes_view.cpp)
target_compile_options(atoll_vrp_app PRIVATE ${ATOLL_QUICK_TO_COMPILE})
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels/vrp kernels)
