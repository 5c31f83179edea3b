add_library(atoll_engine STATIC
  archipelago.cpp checkpoint.cpp device_pipeline.cpp generational.cpp migration.cpp records.cpp run_loop.cpp
  selection.cpp
  stopping.cpp strategy.cpp)
target_link_libraries(atoll_engine PUBLIC atoll_cluster PRIVATE ZLIB::ZLIB)
