add_library(atoll_cluster STATIC limits.cpp placement.cpp threads.cpp communicator.cpp)
target_link_libraries(atoll_cluster PUBLIC atoll_support atoll_gpu OpenMP::OpenMP_CXX PRIVATE MPI::MPI_CXX)
