atoll_test(rank_test
  SOURCES formula_scoring_test.cpp learning_test.cpp scoring_test.cpp
  LIBRARIES atoll_rank_io)
atoll_test(rank_file_tests
  SOURCES data_files_test.cpp formula_syntax_test.cpp model_files_test.cpp trec_test.cpp
  LIBRARIES atoll_rank_io)
