atoll_test(tsp_tests SOURCES eax_test.cpp lengths_test.cpp LIBRARIES atoll_tsp_io)
atoll_test(region_tests SOURCES local_search_test.cpp planner_test.cpp regions_test.cpp LIBRARIES atoll_tsp_regions)
atoll_test(tsp_bound_tests SOURCES bound_test.cpp LIBRARIES atoll_tsp_bound atoll_tsp_io)
atoll_test(tsp_file_tests
  SOURCES distance_tables_test.cpp json_and_npy_test.cpp large_files_test.cpp point_tables_test.cpp
          route_files_test.cpp tsplib_test.cpp
  LIBRARIES atoll_tsp_io)
atoll_test(real_stop_tests SOURCES passable_test.cpp places_test.cpp LIBRARIES atoll_tsp)
