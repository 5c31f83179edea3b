atoll_test(rank_test SOURCES scoring_test.cpp LIBRARIES atoll_rank)
