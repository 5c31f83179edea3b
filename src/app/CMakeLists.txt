add_library(atoll_app STATIC
  config.cpp console.cpp guard.cpp job.cpp keys.cpp results.cpp run.cpp run_folder.cpp toml_reader.cpp value.cpp
  rank_keys.cpp
  tsp_keys.cpp)
target_link_libraries(atoll_app PUBLIC atoll_engine nlohmann_json::nlohmann_json PRIVATE atoll_headers)
target_compile_definitions(atoll_app PUBLIC ATOLL_VERSION="${PROJECT_VERSION}")

add_executable(atoll
  doctor.cpp main.cpp run_commands.cpp
  rank_commands.cpp rank_data.cpp rank_job.cpp rank_report.cpp
  tsp_commands.cpp tsp_input.cpp tsp_job.cpp)
target_link_libraries(atoll PRIVATE atoll_app atoll_headers atoll_rank atoll_tsp)
