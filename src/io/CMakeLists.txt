add_library(atoll_io STATIC
  chunks.cpp encoding.cpp headings.cpp input_file.cpp json.cpp npy.cpp numbers.cpp output_file.cpp row_reader.cpp
  signature.cpp table.cpp)
target_link_libraries(atoll_io
  PUBLIC atoll_support nlohmann_json::nlohmann_json PRIVATE atoll_headers atoll_wxbase ZLIB::ZLIB)
# wxBase's macros stay out of the other files.
set_source_files_properties(encoding.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
