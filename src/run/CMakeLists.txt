add_library(atoll_run STATIC
  checkpoint_files.cpp grace_period.cpp results.cpp run.cpp run_folder.cpp
  batch_input.cpp batch_job.cpp batch_results.cpp journal.cpp
  fusion_job.cpp rank_comparison.cpp rank_input.cpp rank_job.cpp rank_results.cpp
  custom_job.cpp tsp_input.cpp tsp_job.cpp tsp_results.cpp)
target_link_libraries(atoll_run PUBLIC atoll_config atoll_rank_io atoll_report atoll_tsp_io)
target_compile_definitions(atoll_run PUBLIC ATOLL_VERSION="${PROJECT_VERSION}")
set_target_properties(atoll_run PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
