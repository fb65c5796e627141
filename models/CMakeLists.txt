# The specs need no SystemC, so the front end can describe them.
nearside_library(nearside_specs
  cpu/pipeline/branch_predictor.cpp
  cpu/pipeline/issue_calendar.cpp
  cpu/pipeline/lru_sets.cpp
  cpu/pipeline/memory_hierarchy.cpp
  cpu/pipeline/pipeline.cpp
  cpu/pipeline/pipeline_spec.cpp
  cpu/processor_spec.cpp
  cpu/timing.cpp
  disk/disk_spec.cpp
  disk/layout.cpp
  disk/layout_spec.cpp
  disk/pass_planner.cpp
  disk/read_ahead.cpp
  disk/scheduler.cpp
  disk/seek_curve.cpp
  disk/segment_cache.cpp
  flash/ssd_check.cpp
  flash/ssd_spec.cpp
  ftl/ftl_layout.cpp
  ftl/ftl_spec.cpp
  net/divided_spec.cpp
  net/switched_spec.cpp
  net/topology.cpp
  net/train.cpp
  system/buffer_spec.cpp
  system/named_drive.cpp
  system/real_cores.cpp
  system/system_check.cpp
  system/system_config.cpp
  system/system_parts.cpp
  system/system_spec.cpp)
target_link_libraries(nearside_specs PUBLIC nearside_core tsl::robin_map)

nearside_library(nearside_models
  cpu/dram.cpp
  cpu/node.cpp
  disk/controller.cpp
  disk/disk.cpp
  disk/mechanism.cpp
  disk/write_buffer.cpp
  flash/collector.cpp
  flash/data_mover.cpp
  flash/die_queue.cpp
  flash/die_turns.cpp
  flash/ftl.cpp
  flash/host_queues.cpp
  flash/mapping_cache.cpp
  flash/package.cpp
  flash/package_ring.cpp
  flash/region.cpp
  flash/ssd.cpp
  flash/write_buffer.cpp
  ftl/block_table.cpp
  ftl/initial_state.cpp
  ftl/region_map.cpp
  ftl/steady_state.cpp
  link/host_link.cpp
  net/divided_network.cpp
  net/network.cpp
  net/nic.cpp
  net/switch.cpp
  net/switched_network.cpp
  net/wire.cpp
  storage/block_protocol.cpp
  storage/content_store.cpp
  storage/raid0.cpp
  system/block_server.cpp
  system/disk_drive.cpp
  system/load_run.cpp
  system/messenger.cpp
  system/networked_disk.cpp
  system/networked_drives.cpp
  system/program_thread.cpp
  system/runtime.cpp
  system/ssd_router.cpp
  system/storage_sink.cpp
  system/stream_run.cpp
  system/system.cpp)
target_link_libraries(nearside_models PUBLIC nearside_specs nearside_sim PRIVATE Boost::headers)
target_precompile_headers(nearside_models REUSE_FROM nearside_sim)

nearside_export_internal(nearside_models nearside_specs)
nearside_public_library(models nearside_models)
