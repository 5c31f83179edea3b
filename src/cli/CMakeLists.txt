# What atoll shares with the programs that users build on atoll.hpp.
add_library(atoll_cli STATIC command_line.cpp console.cpp custom_main.cpp doctor.cpp guard.cpp signals.cpp)
target_link_libraries(atoll_cli PUBLIC atoll_run PRIVATE atoll_headers)

add_executable(atoll main.cpp metrics_command.cpp rank_commands.cpp report_command.cpp tsp_commands.cpp)
target_link_libraries(atoll PRIVATE atoll_cli atoll_headers)
