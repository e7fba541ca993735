cmake_minimum_required(VERSION 3.25)
project(Installed LANGUAGES CXX)

find_package(Blitlens 0.1 REQUIRED)

add_executable(consumer ../consumer.cpp)
target_link_libraries(consumer PRIVATE Blitlens::core)
