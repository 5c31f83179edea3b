cmake_minimum_required(VERSION 3.22)
project(PressureVessel LANGUAGES CXX)

find_package(Atoll REQUIRED)
add_executable(pressure_vessel pressure_vessel.cpp)
target_link_libraries(pressure_vessel PRIVATE Atoll::atoll)
