atoll_layer(vrp
  SOURCES api.cpp batch/route_batch.cpp checks.cpp contraction.cpp cooling.cpp crossover.cpp exact.cpp generation.cpp graft.cpp
    groups.cpp itinerary.cpp partition.cpp population.cpp prepare.cpp savings.cpp schedule.cpp search.cpp
    solution.cpp solve.cpp split.cpp task.cpp trials.cpp
  PUBLIC_HEADERS api.hpp day.hpp instance.hpp options.hpp)
atoll_layer(vrp_rich
  SOURCES rich/audit.cpp rich/checks.cpp rich/cut.cpp rich/deal.cpp rich/exact.cpp rich/first.cpp rich/generation.cpp rich/identity.cpp
    rich/leg_tables.cpp
    rich/part.cpp rich/population.cpp rich/prepare.cpp rich/schedule.cpp rich/search.cpp rich/solution.cpp rich/solve.cpp
    rich/timetable.cpp rich/timing.cpp rich/trials.cpp rich/units.cpp)
atoll_layer(vrp_io
  SOURCES io/batch_reader.cpp io/named_parts.cpp io/reader.cpp io/route_files.cpp io/solomon.cpp io/vrplib.cpp
    io/vrplib_variants.cpp)
atoll_layer(vrp_day_io
  SOURCES io/capacities.cpp io/clock.cpp io/day_files.cpp io/day_table.cpp io/json_fields.cpp io/labelled_day.cpp
    io/plan_json.cpp io/plan_reader.cpp io/sheet.cpp io/stop_columns.cpp io/stop_table.cpp io/travel_matrix.cpp
    io/vehicle_table.cpp io/vroom_input.cpp)
atoll_layer(vrp_app
  SOURCES app/batch_input.cpp app/batch_results.cpp app/cost_command.cpp app/day_cards.cpp app/day_run.cpp
    app/driver_sheets.cpp app/input.cpp app/keys.cpp app/plan_view.cpp app/problem.cpp app/route_map.cpp app/routes_view.cpp
    app/timeline.cpp app/vroom_command.cpp)
target_compile_options(atoll_vrp_app PRIVATE ${ATOLL_QUICK_TO_COMPILE})
target_compile_options(atoll_vrp_day_io PRIVATE ${ATOLL_QUICK_TO_COMPILE})

file(READ app/day.css day_style_sheet)
file(READ app/print.js print_script)
configure_file(app/assets.hpp.in ${PROJECT_BINARY_DIR}/generated/vrp/app/assets.hpp @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS app/day.css app/print.js)

add_subdirectory(${PROJECT_SOURCE_DIR}/kernels/vrp kernels)
