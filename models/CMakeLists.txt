# The specs need no SystemC, so the front end can describe them.
nearside_library(nearside_specs
  cpu/processor_spec.cpp
  flash/ssd_spec.cpp
  system/system_spec.cpp)
target_link_libraries(nearside_specs PUBLIC nearside_core)

nearside_library(nearside_models
  cpu/memory.cpp
  cpu/node.cpp
  flash/data_mover.cpp
  flash/die_queue.cpp
  flash/package.cpp
  flash/package_ring.cpp
  flash/ssd.cpp
  link/host_link.cpp
  storage/block_protocol.cpp
  storage/content_store.cpp
  system/load_run.cpp
  system/program_thread.cpp
  system/runtime.cpp
  system/storage_sink.cpp
  system/stream_run.cpp
  system/system.cpp)
target_link_libraries(nearside_models PUBLIC nearside_specs nearside_sim)
target_precompile_headers(nearside_models REUSE_FROM nearside_sim)
