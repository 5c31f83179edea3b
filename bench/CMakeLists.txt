find_package(benchmark REQUIRED)
add_executable(rank_bench rank_bench.cpp)
target_link_libraries(rank_bench PRIVATE atoll_library atoll_internal benchmark::benchmark)

# Only a yardstick, so the benchmark does without it.
find_library(ATOLL_OPENBLAS NAMES libopenblas.a openblas)
find_path(ATOLL_CBLAS cblas.h PATH_SUFFIXES openblas)
if(ATOLL_OPENBLAS AND ATOLL_CBLAS)
  target_compile_definitions(rank_bench PRIVATE ATOLL_OPENBLAS)
  target_include_directories(rank_bench SYSTEM PRIVATE ${ATOLL_CBLAS})
  target_link_libraries(rank_bench PRIVATE ${ATOLL_OPENBLAS})
endif()

if(ATOLL_HAS_CUDA)
  add_executable(tour_bench tour_bench.cu)
  target_link_libraries(tour_bench PRIVATE atoll_library benchmark::benchmark)
endif()
