cmake_minimum_required(VERSION 3.25)
project(Fetched LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(Blitlens GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(Blitlens)

add_executable(consumer ../consumer.cpp)
target_link_libraries(consumer PRIVATE Blitlens::core)
