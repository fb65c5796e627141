# Sources of the loads and the systems.
target_sources(nearside_specs PRIVATE models/system/system_config.cpp)
target_sources(nearside_models PRIVATE models/storage/raid0.cpp models/system/disk_drive.cpp)
if(TARGET nearside-tests)
  target_sources(nearside-tests PRIVATE
    tests/apps/io_test.cpp
    tests/apps/replay_test.cpp
    tests/apps/systems_test.cpp
    tests/models/raid_test.cpp)
endif()
