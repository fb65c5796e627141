nearside_embed_configs("${CMAKE_CURRENT_BINARY_DIR}/experiments.cpp" shipped_experiments experiments)
nearside_library(nearside_front_end
  nearside/breakeven/breakeven.cpp
  nearside/breakeven/crossings.cpp
  nearside/breakeven/findings.cpp
  nearside/breakeven/key_range.cpp
  nearside/breakeven/search.cpp
  nearside/catalogue.cpp
  nearside/decision/amount.cpp
  nearside/decision/command.cpp
  nearside/decision/study.cpp
  nearside/decision/trial.cpp
  nearside/explain/explain.cpp
  nearside/explain/explanation.cpp
  nearside/explain/factors.cpp
  nearside/explain/sensitivity.cpp
  nearside/import/disksim.cpp
  nearside/import/disksim_bus.cpp
  nearside/import/disksim_keys.cpp
  nearside/import/disksim_layout.cpp
  nearside/import/disksim_mechanics.cpp
  nearside/import/disksim_syntax.cpp
  nearside/import/import.cpp
  nearside/import/imported.cpp
  nearside/import/mqsim.cpp
  nearside/import/mqsim_settings.cpp
  nearside/report/loose_runs.cpp
  nearside/report/report.cpp
  nearside/report/report_file.cpp
  nearside/report/saved_result.cpp
  nearside/report/saved_sweep.cpp
  nearside/reproduce/experiment.cpp
  nearside/reproduce/formula.cpp
  nearside/reproduce/reproduce.cpp
  nearside/reproduce/series.cpp
  nearside/reproduce/verdicts.cpp
  nearside/runs/process_pool.cpp
  nearside/runs/progress_report.cpp
  nearside/runs/run_file.cpp
  nearside/runs/run_set.cpp
  nearside/runs/subprocess.cpp
  nearside/slurm/client.cpp
  nearside/slurm/executor.cpp
  nearside/slurm/job_folder.cpp
  nearside/slurm/settings.cpp
  nearside/sweep/result_table.cpp
  nearside/sweep/sweep.cpp
  nearside/sweep/sweep_folder.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/experiments.cpp")
target_link_libraries(nearside_front_end PUBLIC
  nearside_command nearside_report nearside_script nearside_specs nearside_workloads
  pugixml::pugixml
  tomlplusplus::tomlplusplus)

nearside_executable(nearside nearside/main.cpp)
target_link_libraries(nearside PRIVATE nearside_front_end)
add_dependencies(nearside nearside_scenarios)
