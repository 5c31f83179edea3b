atoll_layer(geo
  SOURCES completion.cpp form_checks.cpp io/arrays.cpp io/coordinate_columns.cpp io/distances.cpp io/geojson.cpp
    io/json_grids.cpp io/json_places.cpp
    io/matrix_table.cpp io/pair_table.cpp io/point_table.cpp io/points.cpp io/reader.cpp io/table_numbers.cpp
    io/tsplib_document.cpp io/tsplib_places.cpp io/tsplib_records.cpp kd_tree.cpp matrix_checks.cpp neighbours.cpp places.cpp
    point_checks.cpp
  PUBLIC_HEADERS places.hpp)
