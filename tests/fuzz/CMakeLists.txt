# One program has every target. With NEARSIDE_FUZZ, libFuzzer drives it; otherwise it replays files.
if(NEARSIDE_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "NEARSIDE_FUZZ needs Clang; tools/fuzz sets it up")
  endif()
  set(driver libfuzzer.cpp)
else()
  set(driver replay.cpp)
  # Not built, but it gives tools/lint a compile command for the other driver.
  add_library(nearside_fuzz_driver OBJECT EXCLUDE_FROM_ALL libfuzzer.cpp)
  nearside_target(nearside_fuzz_driver)
endif()

nearside_executable(nearside-fuzz
  ${driver}
  targets/datasets.cpp
  targets/front_end.cpp
  targets/guests.cpp
  targets/harness.cpp
  targets/languages.cpp
  targets/targets.cpp)
target_link_libraries(nearside-fuzz PRIVATE nearside_front_end)
set_target_properties(nearside-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

if(NEARSIDE_FUZZ)
  target_link_options(nearside-fuzz PRIVATE -fsanitize=fuzzer)
else()
  # The targets only call the libraries, so optimising them would gain nothing.
  target_compile_options(nearside-fuzz PRIVATE -O0)
  add_test(NAME "fuzz: every seed is accepted, and no regression case fails"
    COMMAND nearside-fuzz --cases "${CMAKE_CURRENT_SOURCE_DIR}")
endif()
