cmake_minimum_required(VERSION 3.22)
project(InMemory LANGUAGES CXX)

find_package(Atoll REQUIRED)
add_executable(in_memory in_memory.cpp)
target_link_libraries(in_memory PRIVATE Atoll::atoll)
