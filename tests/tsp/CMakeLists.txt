atoll_test(tsp_tests SOURCES eax_test.cpp files_test.cpp lengths_test.cpp LIBRARIES atoll_tsp_io)
