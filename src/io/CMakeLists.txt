atoll_layer(io
  SOURCES batch_files.cpp chunks.cpp encoding.cpp headings.cpp input_file.cpp json.cpp npy.cpp npz.cpp numbers.cpp
    output_file.cpp row_reader.cpp signature.cpp spelling.cpp table.cpp)
