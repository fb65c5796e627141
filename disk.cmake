# Sources of the disk model and the importers.
target_sources(nearside_specs PRIVATE
  models/disk/disk_spec.cpp
  models/disk/layout.cpp
  models/disk/layout_spec.cpp
  models/disk/mechanics.cpp
  models/disk/read_ahead.cpp
  models/disk/scheduler.cpp
  models/disk/seek_curve.cpp
  models/disk/segment_cache.cpp)
target_sources(nearside_models PRIVATE
  models/disk/controller.cpp
  models/disk/disk.cpp
  models/disk/mechanism.cpp
  models/disk/write_buffer.cpp)
target_sources(nearside PRIVATE
  tools/nearside/import/disksim.cpp
  tools/nearside/import/disksim_bus.cpp
  tools/nearside/import/disksim_keys.cpp
  tools/nearside/import/disksim_layout.cpp
  tools/nearside/import/disksim_mechanics.cpp
  tools/nearside/import/disksim_syntax.cpp
  tools/nearside/import/import.cpp
  tools/nearside/import/imported.cpp)
if(TARGET nearside-tests)
  target_sources(nearside-tests PRIVATE
    tests/models/disk_data_test.cpp
    tests/models/disk_parts_test.cpp
    tests/models/disk_timing_test.cpp
    tests/tools/import_disksim_test.cpp)
endif()
