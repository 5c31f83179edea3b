add_library(atoll_tsp_io STATIC
  arrays.cpp batch_line.cpp batch_reader.cpp
  coordinate_columns.cpp distances.cpp geojson.cpp json_instance.cpp matrix_table.cpp pair_table.cpp
  point_table.cpp points.cpp reader.cpp route_files.cpp table_numbers.cpp tour_file.cpp tsplib.cpp
  tsplib_document.cpp tsplib_records.cpp)
target_link_libraries(atoll_tsp_io PUBLIC atoll_io atoll_tsp)
