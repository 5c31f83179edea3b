atoll_layer(io
  SOURCES chunks.cpp encoding.cpp headings.cpp input_file.cpp json.cpp npy.cpp numbers.cpp output_file.cpp
    row_reader.cpp signature.cpp spelling.cpp table.cpp)
