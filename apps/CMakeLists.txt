add_subdirectory(guest)

nearside_library(nearside_execution
  execution/element.cpp
  execution/exchange.cpp
  execution/guest_program.cpp
  execution/guest_spec.cpp
  execution/image.cpp
  execution/node_environment.cpp
  execution/node_memory.cpp
  execution/node_server.cpp
  execution/paged_memory.cpp
  execution/session.cpp
  execution/whole_program.cpp
  os/block_map.cpp
  os/cached_files.cpp
  os/extents.cpp
  os/file_system.cpp
  os/frames.cpp
  os/open_files.cpp
  os/partition.cpp
  os/range_cache.cpp
  os/read_ahead.cpp
  os/requests.cpp
  os/span_set.cpp
  os/volume.cpp)
target_link_libraries(nearside_execution PUBLIC nearside_riscv)

nearside_library(nearside_lsm
  lsm/compactor.cpp
  lsm/levels.cpp
  lsm/lookup.cpp
  lsm/memtable.cpp
  lsm/merge.cpp
  lsm/policy.cpp
  lsm/prefill.cpp
  lsm/store.cpp
  lsm/store_spec.cpp
  lsm/table.cpp
  lsm/writer.cpp)
target_link_libraries(nearside_lsm PUBLIC nearside_execution)

nearside_library(nearside_hashtable
  hashtable/saver.cpp
  hashtable/spill_area.cpp
  hashtable/store.cpp
  hashtable/store_spec.cpp
  hashtable/table.cpp)
target_link_libraries(nearside_hashtable PUBLIC nearside_execution)

nearside_library(nearside_keyvalue
  keyvalue/channel.cpp
  keyvalue/cluster.cpp
  keyvalue/cluster_spec.cpp
  keyvalue/engine_spec.cpp
  keyvalue/lookups.cpp
  keyvalue/messages.cpp
  keyvalue/peer_copy.cpp
  keyvalue/security.cpp
  keyvalue/server.cpp
  keyvalue/sharding.cpp
  keyvalue/validation.cpp)
target_link_libraries(nearside_keyvalue PUBLIC nearside_hashtable nearside_lsm)

nearside_library(nearside_pfs
  pfs/burst_buffer.cpp
  pfs/file_system.cpp
  pfs/server.cpp
  pfs/spec.cpp
  pfs/striped_file.cpp)
target_link_libraries(nearside_pfs PUBLIC nearside_execution)

nearside_library(nearside_workloads
  datasets/adjacency.cpp
  datasets/basket_generator.cpp
  datasets/block_trace.cpp
  datasets/column_trace.cpp
  datasets/dates.cpp
  datasets/dense_matrix.cpp
  datasets/edge_list.cpp
  datasets/event_logs.cpp
  datasets/face_generator.cpp
  datasets/fimi.cpp
  datasets/fio_file.cpp
  datasets/hurdat.cpp
  datasets/integer_list.cpp
  datasets/java_properties.cpp
  datasets/kronecker.cpp
  datasets/matrix_generator.cpp
  datasets/matrix_market.cpp
  datasets/mqsim_file.cpp
  datasets/mqsim_flows.cpp
  datasets/name_numbers.cpp
  datasets/netlist.cpp
  datasets/pgm.cpp
  datasets/point_generator.cpp
  datasets/point_table.cpp
  datasets/raw_files.cpp
  datasets/sparse_matrix.cpp
  datasets/storm_tables.cpp
  datasets/subspace_generator.cpp
  datasets/tbl_files.cpp
  datasets/tpch_generator.cpp
  datasets/trace_evidence.cpp
  datasets/trace_formats.cpp
  datasets/trace_line.cpp
  datasets/trace_source.cpp
  workloads/allocation/allocate.cpp
  workloads/allocation/allocation_answer.cpp
  workloads/allocation/allocator.cpp
  workloads/allocation/directory.cpp
  workloads/allocation/drive_client.cpp
  workloads/allocation/prefixes.cpp
  workloads/allocation/range_map.cpp
  workloads/annealing/annealer.cpp
  workloads/annealing/canneal.cpp
  workloads/annealing/page_cache.cpp
  workloads/annealing/swap_source.cpp
  workloads/compiled/chunks.cpp
  workloads/compiled/edges.cpp
  workloads/compiled/guest_workload.cpp
  workloads/compiled/kernel_run.cpp
  workloads/compiled/nearest.cpp
  workloads/compiled/user_program.cpp
  workloads/files/block_pipeline.cpp
  workloads/files/ior.cpp
  workloads/files/processes.cpp
  workloads/fourier/fft2d.cpp
  workloads/fourier/fft_node.cpp
  workloads/fourier/slabs.cpp
  workloads/fourier/spectrum.cpp
  workloads/fourier/transform.cpp
  workloads/graph/bfs.cpp
  workloads/graph/expected_levels.cpp
  workloads/graph/real_search.cpp
  workloads/graph/sized_search.cpp
  workloads/graph/validation.cpp
  workloads/io/block_distribution.cpp
  workloads/io/io.cpp
  workloads/io/buffered_io.cpp
  workloads/io/io_engine.cpp
  workloads/io/io_job.cpp
  workloads/io/io_program.cpp
  workloads/io/job_variables.cpp
  workloads/io/other_options.cpp
  workloads/io/read_back.cpp
  workloads/io/job_files.cpp
  workloads/io/job_options.cpp
  workloads/io/job_plan.cpp
  workloads/io/job_reader.cpp
  workloads/io/job_requests.cpp
  workloads/io/job_values.cpp
  workloads/io/trace_pass.cpp
  workloads/io/trace_replay.cpp
  workloads/keyvalue/client_keys.cpp
  workloads/keyvalue/client_program.cpp
  workloads/keyvalue/key_dealer.cpp
  workloads/keyvalue/kvbench.cpp
  workloads/keyvalue/kvbench_run.cpp
  workloads/keyvalue/kvbench_spec.cpp
  workloads/keyvalue/phase_figures.cpp
  workloads/keyvalue/ycsb.cpp
  workloads/keyvalue/ycsb_distributions.cpp
  workloads/keyvalue/ycsb_records.cpp
  workloads/keyvalue/ycsb_run.cpp
  workloads/keyvalue/ycsb_spec.cpp
  workloads/matrix/answers.cpp
  workloads/matrix/matrix_workload.cpp
  workloads/matrix/spmm.cpp
  workloads/matrix/spmm_kernels.cpp
  workloads/matrix/spmv.cpp
  workloads/matrix/spmv_products.cpp
  workloads/member.cpp
  workloads/mining/adaptive_grid.cpp
  workloads/mining/associations.cpp
  workloads/mining/axis_cells.cpp
  workloads/mining/bins.cpp
  workloads/mining/candidate_tree.cpp
  workloads/mining/clusters.cpp
  workloads/mining/frequent_log.cpp
  workloads/mining/grid_survey.cpp
  workloads/mining/itemset_list.cpp
  workloads/mining/itemsets.cpp
  workloads/mining/known_walks.cpp
  workloads/mining/level_counter.cpp
  workloads/mining/level_search.cpp
  workloads/mining/record_kinds.cpp
  workloads/mining/records.cpp
  workloads/mining/rules.cpp
  workloads/mining/section.cpp
  workloads/mining/subspace_clusters.cpp
  workloads/points/clustering.cpp
  workloads/points/kmeans.cpp
  workloads/points/kmeans_on_files.cpp
  workloads/points/knn.cpp
  workloads/points/neighbour_search.cpp
  workloads/points/neighbours.cpp
  workloads/points/point_workload.cpp
  workloads/random_deal.cpp
  workloads/registry.cpp
  workloads/relational/aggregate.cpp
  workloads/relational/bucket_sort.cpp
  workloads/relational/join.cpp
  workloads/relational/redistribute.cpp
  workloads/relational/scan.cpp
  workloads/relational/spool.cpp
  workloads/relational/tuple_sort.cpp
  workloads/row_pages.cpp
  workloads/sharing/side_by_side.cpp
  workloads/sharing/workload_pair.cpp
  workloads/sorting/merge_sort.cpp
  workloads/sorting/sort.cpp
  workloads/sorting/sort_plan.cpp
  workloads/sorting/sorted_output.cpp
  workloads/sorting/sorted_run.cpp
  workloads/target.cpp
  workloads/tpch/queries.cpp
  workloads/tpch/query_result.cpp
  workloads/tpch/query_run.cpp
  workloads/tpch/tpch.cpp
  workloads/workload.cpp)
target_link_libraries(nearside_workloads PUBLIC nearside_keyvalue nearside_pfs
  PRIVATE nearside_guests pugixml::pugixml)

nearside_embed_page_assets("${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp"
  STYLE report/web/page.css
  SCRIPTS
    report/web/colours.js
    report/web/units.js
    report/web/axes.js
    report/web/figure.js
    report/web/charts.js
    report/web/diagram.js
    report/web/claims.js
    report/web/tornado.js
    report/web/sweep.js
    report/web/heat_map.js
    report/web/main.js)
nearside_library(nearside_report
  report/claims_page.cpp
  report/config_section.cpp
  report/diagram.cpp
  report/findings_page.cpp
  report/page.cpp
  report/run_charts.cpp
  report/run_page.cpp
  report/run_result.cpp
  report/sweep_data.cpp
  report/sweep_page.cpp
  report/verdict.cpp
  report/warning_list.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp")
target_link_libraries(nearside_report PUBLIC nearside_core)

# The part of the runner that needs no SystemC.
nearside_library(nearside_command
  runner/arguments.cpp
  runner/child_process.cpp
  runner/command_help.cpp
  runner/exit_status.cpp
  runner/key_help.cpp
  runner/scenario_help.cpp
  runner/status_line.cpp)
target_link_libraries(nearside_command PUBLIC nearside_core Boost::program_options)

nearside_library(nearside_runner
  runner/answer_lines.cpp
  runner/comparison.cpp
  runner/diagnosis.cpp
  runner/energy_tables.cpp
  runner/extra_figures.cpp
  runner/file_tables.cpp
  runner/job.cpp
  runner/key_value_tables.cpp
  runner/options.cpp
  runner/outputs.cpp
  runner/program_choice.cpp
  runner/program_tables.cpp
  runner/progress.cpp
  runner/request_tables.cpp
  runner/result.cpp
  runner/run_description.cpp
  runner/scenario.cpp
  runner/simulate.cpp
  runner/summary.cpp
  runner/traces.cpp)
target_link_libraries(nearside_runner
  PUBLIC nearside_command nearside_models nearside_report nearside_script nearside_workloads)

nearside_export_internal(nearside_command nearside_execution nearside_guests nearside_hashtable
  nearside_keyvalue nearside_lsm nearside_pfs nearside_report nearside_runner nearside_workloads)
nearside_public_library(scenario nearside_main nearside_runner nearside_public_models)

set(scenario_executables "")
foreach(scenario spu midas smartdisk kinetic oed run)
  nearside_executable(nearside-${scenario} scenarios/${scenario}.cpp)
  target_link_libraries(nearside-${scenario} PRIVATE nearside_main nearside_runner)
  list(APPEND scenario_executables nearside-${scenario})
endforeach()
add_custom_target(nearside_scenarios DEPENDS ${scenario_executables})
set(nearside_scenario_programs ${scenario_executables} PARENT_SCOPE)
