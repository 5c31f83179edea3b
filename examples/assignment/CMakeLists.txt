cmake_minimum_required(VERSION 3.22)
project(Assignment LANGUAGES CXX)

find_package(Atoll REQUIRED)
atoll_add_program(assignment assignment.cpp)
