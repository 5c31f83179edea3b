find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(atoll_testing STATIC common/testing.cpp)
target_link_libraries(atoll_testing PUBLIC atoll_library atoll_internal GTest::gmock GTest::gtest_main rapidcheck)
target_compile_definitions(atoll_testing PRIVATE ATOLL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Tests take far longer to compile than to run, above all under sanitizers.
set(test_optimisation $<IF:$<BOOL:${ATOLL_SANITIZE}>,-O0,-O1>)

# atoll_test(FOLDER): the program FOLDER_tests, of all the tests in that folder.
function(atoll_test folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE atoll_testing)
  target_compile_options(${folder}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${test_optimisation}>)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

foreach(folder api app engine geo io rank tsp vrp)
  atoll_test(${folder})
endforeach()

# Programs that the tests in cli/ run.
atoll_add_program(assignment ${PROJECT_SOURCE_DIR}/examples/assignment/assignment.cpp)
atoll_add_program(rastrigin library/rastrigin.cpp)
add_executable(in_memory ${PROJECT_SOURCE_DIR}/examples/in_memory/in_memory.cpp)
target_link_libraries(in_memory PRIVATE Atoll::atoll)
add_executable(toy toy/main.cpp toy/partition/problem.cpp toy/partition/search.cpp)
target_link_libraries(toy PRIVATE atoll_library atoll_internal)
target_compile_options(toy PRIVATE ${test_optimisation})
foreach(check communicator_check placement_check)
  add_executable(${check} cluster/${check}.cpp)
  target_link_libraries(${check} PRIVATE atoll_library atoll_internal)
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
