atoll_test(io_tests SOURCES files_test.cpp table_test.cpp LIBRARIES atoll_io)
