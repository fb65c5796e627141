cmake_minimum_required(VERSION 3.19)
project(Nearside VERSION 0.1.0 LANGUAGES CXX)

option(NEARSIDE_TESTS "Build the tests, if Catch2 is installed" ON)
option(NEARSIDE_UNITY "Compile each folder's files together, which halves a first build" ON)
option(NEARSIDE_WERROR "Treat compiler warnings as errors" OFF)
option(NEARSIDE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# SystemC links only against code of the standard that it was built with.
set(CMAKE_CXX_STANDARD 17 CACHE STRING "C++ standard")
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/tools/cmake")
include(Dependencies)
include(Guests)
include(NearsideTargets)
include(Report)

add_subdirectory(platform)
add_subdirectory(models)
add_subdirectory(isa)
add_subdirectory(apps)
add_subdirectory(tools)

if(NEARSIDE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
