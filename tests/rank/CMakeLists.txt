atoll_test(rank_test SOURCES learning_test.cpp scoring_test.cpp LIBRARIES atoll_rank_io)
atoll_test(rank_file_tests SOURCES data_files_test.cpp model_files_test.cpp LIBRARIES atoll_rank_io)
