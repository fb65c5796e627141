add_subdirectory(fuzz)

find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 was not found, so the tests are left out")
  return()
endif()

nearside_executable(nearside-tests
  apps/canneal_test.cpp
  apps/clusters_test.cpp
  apps/command_line_test.cpp
  apps/compiled/active_test.cpp
  apps/compiled/cores_test.cpp
  apps/compiled/edges_test.cpp
  apps/compiled/kernel_test.cpp
  apps/compiled/native_test.cpp
  apps/compiled/nearest_test.cpp
  apps/compiled/os_test.cpp
  apps/compiled/transfers_test.cpp
  apps/compiled/whole_program_test.cpp
  apps/fair_defaults_test.cpp
  apps/fft_test.cpp
  apps/graph_test.cpp
  apps/io_against_fio_test.cpp
  apps/io_job_files_test.cpp
  apps/io_test.cpp
  apps/trace_layouts_test.cpp
  apps/itemsets_test.cpp
  apps/keyvalue/hash_store_test.cpp
  apps/keyvalue/kvbench_test.cpp
  apps/keyvalue/script_commands_test.cpp
  apps/keyvalue/shared_drives_test.cpp
  apps/keyvalue/ycsb_choices_test.cpp
  apps/keyvalue/ycsb_test.cpp
  apps/lsm/cached_files_test.cpp
  apps/lsm/drives_test.cpp
  apps/lsm/prefill_test.cpp
  apps/lsm/store_test.cpp
  apps/keyvalue/allocate_test.cpp
  apps/keyvalue/server_limits_test.cpp
  apps/keyvalue/server_p2p_test.cpp
  apps/keyvalue/server_property_test.cpp
  apps/keyvalue/server_security_test.cpp
  apps/keyvalue/server_timing_test.cpp
  apps/known_walks_test.cpp
  apps/matrix_test.cpp
  apps/out_of_core_test.cpp
  apps/pfs/applications_test.cpp
  apps/pfs/file_system_test.cpp
  apps/pfs/ior_test.cpp
  apps/pfs/stress_scripts_test.cpp
  apps/points_test.cpp
  apps/products_test.cpp
  apps/replay_test.cpp
  apps/size_only_test.cpp
  apps/sql_test.cpp
  apps/systems_test.cpp
  apps/tenants_test.cpp
  apps/tpch/primitives_test.cpp
  apps/tpch/tpch_test.cpp
  apps/transactions_test.cpp
  apps/vectors/files_test.cpp
  apps/vectors/search_test.cpp
  apps/workloads_test.cpp
  inputs/limits_test.cpp
  inputs/saved_forms_test.cpp
  inputs/table_rules_test.cpp
  isa/riscv/executable_test.cpp
  isa/riscv/faults_test.cpp
  isa/riscv/idioms_test.cpp
  isa/riscv/instructions_test.cpp
  isa/riscv/process_test.cpp
  isa/riscv/programs_test.cpp
  isa/riscv/soft_float_test.cpp
  isa/language_models_test.cpp
  isa/script_test.cpp
  isa/drive_interfaces_test.cpp
  isa/distributed_test.cpp
  models/arbitration_test.cpp
  models/bottleneck_test.cpp
  models/context_test.cpp
  models/file_stream_test.cpp
  models/cpu/guests_test.cpp
  models/cpu/mechanisms_test.cpp
  models/cpu/pipeline_test.cpp
  models/cpu/presets_test.cpp
  models/cpu/processor_test.cpp
  models/cpu/reference_test.cpp
  models/disk/data_test.cpp
  models/disk/parts_test.cpp
  models/disk/timing_test.cpp
  models/flash/flash_test.cpp
  models/cost_model_test.cpp
  models/formulas_test.cpp
  models/io_stack_test.cpp
  models/modern_drives_test.cpp
  models/flash/firmware_test.cpp
  models/flash/ftl_test.cpp
  models/flash/interfaces_test.cpp
  models/flash/placement_loads_test.cpp
  models/flash/precondition_test.cpp
  models/net/divided_test.cpp
  models/net/networked_ssd_test.cpp
  models/net/system_test.cpp
  models/net/testbed_test.cpp
  models/net/timing_test.cpp
  models/named_parts_test.cpp
  models/public_sockets_test.cpp
  models/raid_test.cpp
  models/team_test.cpp
  models/flash/ssd_loads_test.cpp
  models/flash/ssd_test.cpp
  platform/core/config_test.cpp
  platform/core/fast_parts_test.cpp
  platform/core/files_test.cpp
  platform/core/values_test.cpp
  platform/sim/agenda_test.cpp
  platform/sim/runaway_guard_test.cpp
  platform/sim/perfetto_test.cpp
  platform/sim/ports_test.cpp
  platform/sim/power_test.cpp
  platform/sim/resource_test.cpp
  platform/sim/traces_test.cpp
  random/books_test.cpp
  random/fast_forward_test.cpp
  random/properties_test.cpp
  random/random_key_values.cpp
  random/random_script.cpp
  random/random_system.cpp
  support/browser.cpp
  support/doc_pages.cpp
  support/main.cpp
  support/support.cpp
  tools/benchmark_test.cpp
  tools/decisions/breakeven_test.cpp
  tools/decisions/draws_test.cpp
  tools/decisions/explain_test.cpp
  tools/calibrate_host_test.cpp
  tools/calibrate_test.cpp
  tools/cost_test.cpp
  tools/docs_test.cpp
  tools/formats_test.cpp
  tools/import_disksim_test.cpp
  tools/import_mqsim_test.cpp
  tools/install_test.cpp
  tools/interruption_test.cpp
  tools/manual_test.cpp
  tools/project_test.cpp
  tools/report/layout_test.cpp
  tools/report/pages_test.cpp
  tools/report/saved_results_test.cpp
  tools/reproduce_test.cpp
  tools/slurm/private_cluster.cpp
  tools/slurm/slurm_test.cpp
  tools/sweep_test.cpp
  tools/tenant_outputs_test.cpp
  tools/warnings_test.cpp)
target_link_libraries(nearside-tests PRIVATE Catch2::Catch2 nearside_front_end nearside_main
  nearside_runner)
target_compile_definitions(nearside-tests PRIVATE
  NEARSIDE_BIN="$<TARGET_FILE_DIR:nearside>" NEARSIDE_SOURCE="${PROJECT_SOURCE_DIR}")
# The tests' own code is not worth the time that optimising it takes.
target_compile_options(nearside-tests PRIVATE -O0)
target_precompile_headers(nearside-tests PRIVATE support/support.hpp)
set_source_files_properties(support/main.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(nearside-tests nearside)
if(TARGET nearside_faiss)
  add_dependencies(nearside-tests nearside_faiss)
endif()

set(test_guests "${CMAKE_CURRENT_BINARY_DIR}/guests")
foreach(source
    apps/compiled/guests/chores.c
    apps/compiled/guests/requests.c
    apps/compiled/guests/streams.cpp
    apps/compiled/guests/transfers.c
    isa/riscv/guests/c_library.c
    isa/riscv/guests/calls.c
    isa/riscv/guests/cpp_library.cpp
    isa/riscv/guests/faults.c
    isa/riscv/guests/files.c
    isa/riscv/guests/functions.c)
  get_filename_component(name ${source} NAME_WE)
  nearside_guest("${test_guests}/${name}.elf" ${source} LIBRARIES m)
  if(TARGET nearside-guest-${name})
    add_dependencies(nearside-tests nearside-guest-${name})
  endif()
endforeach()
target_link_libraries(nearside-tests PRIVATE nearside_riscv)
if(NEARSIDE_GUEST_CC)
  file(CREATE_LINK "${NEARSIDE_GUEST_CC}" "${test_guests}/compiler" SYMBOLIC)
endif()

add_library(nearside-localhost MODULE preload/localhost.cpp)
nearside_target(nearside-localhost)
# The programs that load it have no sanitizer.
target_compile_options(nearside-localhost PRIVATE -fno-sanitize=all)
target_link_options(nearside-localhost PRIVATE -fno-sanitize=all)
set_target_properties(nearside-localhost PROPERTIES PREFIX "" OUTPUT_NAME localhost)
add_dependencies(nearside-tests nearside-localhost)

find_package(SQLite3 QUIET)
if(SQLite3_FOUND)
  target_sources(nearside-tests PRIVATE apps/tpch/sqlite_test.cpp)
  target_link_libraries(nearside-tests PRIVATE SQLite::SQLite3)
else()
  message(STATUS "SQLite was not found, so the test that compares queries with it is left out")
endif()

find_path(LEVELDB_INCLUDE_DIR leveldb/db.h)
find_library(LEVELDB_LIBRARY leveldb)
if(LEVELDB_INCLUDE_DIR AND LEVELDB_LIBRARY)
  target_sources(nearside-tests PRIVATE apps/lsm/leveldb_test.cpp)
  target_include_directories(nearside-tests SYSTEM PRIVATE "${LEVELDB_INCLUDE_DIR}")
  target_link_libraries(nearside-tests PRIVATE "${LEVELDB_LIBRARY}")
else()
  message(STATUS "LevelDB was not found, so the tests that compare the store with it are left out")
endif()

# FFTW is under the GPL, so nothing but the tests may link it.
find_path(FFTW_INCLUDE_DIR fftw3.h)
find_library(FFTW_LIBRARY fftw3)
if(FFTW_INCLUDE_DIR AND FFTW_LIBRARY)
  target_sources(nearside-tests PRIVATE apps/fftw_test.cpp)
  target_include_directories(nearside-tests SYSTEM PRIVATE "${FFTW_INCLUDE_DIR}")
  target_link_libraries(nearside-tests PRIVATE "${FFTW_LIBRARY}")
else()
  message(STATUS "FFTW was not found, so the tests that compare fft2d with it are left out")
endif()

# The tests build docs/example as another project would. This only gives the lint its commands.
add_library(nearside-example OBJECT EXCLUDE_FROM_ALL
  ../docs/example/checksum.cpp ../docs/example/own_platform.cpp ../docs/example/own_scenario.cpp)
nearside_target(nearside-example)
set_target_properties(nearside-example PROPERTIES UNITY_BUILD OFF)
target_link_libraries(nearside-example PRIVATE Nearside::scenario)
file(CONFIGURE OUTPUT outside.cmake @ONLY CONTENT [[
set(CMAKE_CXX_COMPILER "@CMAKE_CXX_COMPILER@" CACHE STRING "")
set(CMAKE_CXX_COMPILER_LAUNCHER "@CMAKE_CXX_COMPILER_LAUNCHER@" CACHE STRING "")
set(CMAKE_CXX_FLAGS "-Wall -Wextra -Wshadow -Werror" CACHE STRING "")
set(CMAKE_GENERATOR "@CMAKE_GENERATOR@" CACHE STRING "")
set(CMAKE_PREFIX_PATH "@CMAKE_PREFIX_PATH@" CACHE STRING "")
]])

include(Catch)
set(most_seconds 1200)
if(NEARSIDE_SANITIZE)
  set(most_seconds 7200)
endif()
catch_discover_tests(nearside-tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:"
  TIMEOUT ${most_seconds})

set(NEARSIDE_PYTHON "" CACHE FILEPATH "A Python that has tools/python and its test tools")
if(NOT NEARSIDE_PYTHON)
  message(STATUS "NEARSIDE_PYTHON is not set, so the tests of the Python package are left out")
  return()
endif()
get_filename_component(python_folder "${NEARSIDE_PYTHON}" DIRECTORY)
foreach(part commands search package)
  add_test(NAME "python: ${part}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tools/python"
    COMMAND "${CMAKE_COMMAND}" -E env "PATH=$<TARGET_FILE_DIR:nearside>:${python_folder}:$ENV{PATH}"
      "${NEARSIDE_PYTHON}" -m pytest -q -p no:cacheprovider tests/test_${part}.py)
  set_tests_properties("python: ${part}" PROPERTIES TIMEOUT ${most_seconds})
endforeach()
