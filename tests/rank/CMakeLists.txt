atoll_test(rank_test SOURCES files_test.cpp learning_test.cpp scoring_test.cpp LIBRARIES atoll_rank_io)
