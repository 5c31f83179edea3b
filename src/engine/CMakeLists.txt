add_library(atoll_engine STATIC
  archipelago.cpp checkpoint.cpp device_pipeline.cpp generational.cpp lockstep.cpp migration.cpp records.cpp
  run_loop.cpp selection.cpp stopping.cpp strategy.cpp
  cma_distribution.cpp cma_es.cpp cma_island.cpp interval.cpp)
target_link_libraries(atoll_engine PUBLIC atoll_cluster PRIVATE Eigen3::Eigen ZLIB::ZLIB)
