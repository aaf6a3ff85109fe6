# A project that knows heddle only as a package.
cmake_minimum_required(VERSION 3.25)
project(outside C)

find_package(heddle 0.1 REQUIRED)
heddle_add_image(scale SOURCES scale.cc DEFINITIONS OFFSET=1)
add_executable(released_program released_program.c)
target_link_libraries(released_program PRIVATE heddle::heddle)
