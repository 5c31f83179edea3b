add_library(atoll_app STATIC
  command_line.cpp config.cpp console.cpp doctor.cpp guard.cpp job.cpp keys.cpp results.cpp run.cpp run_folder.cpp
  toml_reader.cpp value.cpp
  rank_keys.cpp
  tsp_keys.cpp)
target_link_libraries(atoll_app PUBLIC atoll_engine atoll_report PRIVATE atoll_headers)
target_compile_definitions(atoll_app PUBLIC ATOLL_VERSION="${PROJECT_VERSION}")
set_source_files_properties(toml_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # it redefines macros

add_library(atoll_jobs STATIC
  rank_data.cpp rank_job.cpp rank_report.cpp
  tsp_input.cpp tsp_job.cpp)
target_link_libraries(atoll_jobs PUBLIC atoll_app atoll_rank_io atoll_tsp_io)

add_executable(atoll main.cpp rank_commands.cpp tsp_commands.cpp)
target_link_libraries(atoll PRIVATE atoll_jobs atoll_headers)
