add_library(atoll_rank_io STATIC
  export_elasticsearch.cpp export_inputs.cpp export_solr.cpp export_text.cpp exports.cpp
  feature_names.cpp groups.cpp label_order.cpp model_file.cpp reader.cpp rows.cpp
  scores.cpp sparse_rows.cpp synthetic.cpp table_checks.cpp table_layout.cpp table_rows.cpp trec_files.cpp)
target_link_libraries(atoll_rank_io PUBLIC atoll_io atoll_rank PRIVATE atoll_headers)
