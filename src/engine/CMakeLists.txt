atoll_layer(engine
  SOURCES checkpoint.cpp checks.cpp evolution/archipelago.cpp evolution/device_pipeline.cpp evolution/generational.cpp
    evolution/interval.cpp evolution/islands.cpp evolution/parameter_checks.cpp evolution/selection.cpp records.cpp
    run_loop.cpp session.cpp stopping.cpp tasks/batch.cpp tasks/dispatcher.cpp tasks/journal.cpp tasks/scheduler.cpp tasks/worker_threads.cpp
  PUBLIC_HEADERS evolution/parameter.hpp options.hpp summary.hpp)
atoll_layer(cma SOURCES evolution/cma_distribution.cpp evolution/cma_es.cpp evolution/cma_island.cpp)
