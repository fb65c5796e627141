cmake_minimum_required(VERSION 3.19)
project(NearsideExample LANGUAGES CXX)

set(NEARSIDE_GIT "" CACHE STRING "A git URL to fetch Nearside from, if it is not installed")
if(NEARSIDE_GIT)
  include(FetchContent)
  FetchContent_Declare(Nearside GIT_REPOSITORY "${NEARSIDE_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(Nearside)
else()
  find_package(Nearside 1.0 REQUIRED)
endif()

add_executable(own-platform own_platform.cpp)
target_link_libraries(own-platform PRIVATE Nearside::models)

add_executable(nearside-checksum own_scenario.cpp checksum.cpp)
target_link_libraries(nearside-checksum PRIVATE Nearside::scenario)
