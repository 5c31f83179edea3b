find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(atoll_testing STATIC common/testing.cpp)
target_link_libraries(atoll_testing PUBLIC atoll_cluster atoll_io GTest::gmock GTest::gtest_main rapidcheck)
target_compile_definitions(atoll_testing PRIVATE ATOLL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Tests take far longer to compile than to run, above all under sanitizers.
set(test_optimisation $<IF:$<BOOL:${ATOLL_SANITIZE}>,-O0,-O1>)

# atoll_test(NAME SOURCES files... LIBRARIES targets...)
function(atoll_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE atoll_testing ${arg_LIBRARIES})
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${test_optimisation}>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

add_subdirectory(io)
add_subdirectory(rank)
add_subdirectory(tsp)

atoll_test(api_tests
  SOURCES api/batch_test.cpp api/bound_test.cpp api/calling_test.cpp api/cma_es_test.cpp
          api/problems_test.cpp api/tuning_test.cpp
  LIBRARIES atoll_api)
atoll_test(engine_tests
  SOURCES cluster/cluster_test.cpp config/config_test.cpp engine/parts_test.cpp engine/run_loop_test.cpp
          run/run_folder_test.cpp run/tsp_results_test.cpp support/support_test.cpp
  LIBRARIES atoll_run)

# Programs that the tests in cli/ run.
atoll_add_program(assignment ${PROJECT_SOURCE_DIR}/examples/assignment/assignment.cpp)
atoll_add_program(rastrigin library/rastrigin.cpp)
add_executable(in_memory ${PROJECT_SOURCE_DIR}/examples/in_memory/in_memory.cpp)
target_link_libraries(in_memory PRIVATE Atoll::atoll)
foreach(check communicator_check placement_check)
  add_executable(${check} cluster/${check}.cpp)
  target_link_libraries(${check} PRIVATE atoll_cli)
endforeach()
if(ATOLL_HAS_MPI)
  add_executable(adopted_ranks api/adopted_ranks.cpp)
  set_target_properties(adopted_ranks PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(adopted_ranks PRIVATE Atoll::atoll MPI::MPI_CXX)
else()
  add_test(NAME WithoutMpi.SeveralRanksAreRefused COMMAND atoll doctor)
  set_tests_properties(WithoutMpi.SeveralRanksAreRefused PROPERTIES
    ENVIRONMENT OMPI_COMM_WORLD_SIZE=2 PASS_REGULAR_EXPRESSION "error: this build has no MPI")
endif()
if(NOT ATOLL_HAS_CUDA)
  add_test(NAME WithoutCuda.CheckRefusesAGpu COMMAND atoll run ${PROJECT_SOURCE_DIR}/configs/tsp.toml device=gpu --check)
  set_tests_properties(WithoutCuda.CheckRefusesAGpu PROPERTIES PASS_REGULAR_EXPRESSION "this build has no CUDA")
endif()

if(ATOLL_SANITIZE)
  add_subdirectory(fuzz)
endif()
