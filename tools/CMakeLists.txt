nearside_embed_configs("${CMAKE_CURRENT_BINARY_DIR}/experiments.cpp" shipped_experiments experiments)
nearside_library(nearside_front_end
  nearside/breakeven/breakeven.cpp
  nearside/breakeven/crossings.cpp
  nearside/breakeven/findings.cpp
  nearside/breakeven/key_range.cpp
  nearside/breakeven/search.cpp
  nearside/catalogue/catalogue.cpp
  nearside/catalogue/key_reference.cpp
  nearside/catalogue/key_sets.cpp
  nearside/catalogue/script_summary.cpp
  nearside/commands.cpp
  nearside/count_options.cpp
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
  nearside/installation.cpp
  nearside/manual/completion.cpp
  nearside/manual/man_page.cpp
  nearside/report/json_and_page.cpp
  nearside/report/loose_runs.cpp
  nearside/report/report.cpp
  nearside/report/report_file.cpp
  nearside/report/saved_result.cpp
  nearside/report/saved_sweep.cpp
  nearside/reproduce/experiment.cpp
  nearside/reproduce/fields.cpp
  nearside/reproduce/formula.cpp
  nearside/reproduce/reproduce.cpp
  nearside/reproduce/series.cpp
  nearside/reproduce/verdicts.cpp
  nearside/runs/messages.cpp
  nearside/runs/process_pool.cpp
  nearside/runs/progress_report.cpp
  nearside/runs/run_file.cpp
  nearside/runs/run_set.cpp
  nearside/runs/subprocess.cpp
  nearside/slurm/client.cpp
  nearside/slurm/executor.cpp
  nearside/slurm/job_folder.cpp
  nearside/slurm/replies.cpp
  nearside/slurm/settings.cpp
  nearside/sweep/result_table.cpp
  nearside/sweep/sweep.cpp
  nearside/sweep/sweep_folder.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/experiments.cpp")
target_link_libraries(nearside_front_end PUBLIC
  nearside_command nearside_report nearside_script nearside_specs nearside_workloads
  tomlplusplus::tomlplusplus)

nearside_executable(nearside nearside/main.cpp)
target_link_libraries(nearside PRIVATE nearside_front_end)
add_dependencies(nearside nearside_scenarios)

# `nearside home` finds the shipped files from where the program is, in the build folder too.
file(RELATIVE_PATH home_from_bin "${CMAKE_INSTALL_FULL_BINDIR}"
  "${CMAKE_INSTALL_FULL_DATAROOTDIR}/nearside")
target_compile_definitions(nearside_front_end PRIVATE NEARSIDE_HOME_FROM_BIN="${home_from_bin}")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/nearside/apps")
foreach(part README.md CHANGELOG.md apps/guest configs docs)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${part}" "${PROJECT_BINARY_DIR}/share/nearside/${part}"
    SYMBOLIC)
endforeach()

set(man_page "${PROJECT_BINARY_DIR}/nearside.1")
set(completion "${PROJECT_BINARY_DIR}/nearside.bash")
add_custom_command(OUTPUT "${man_page}" "${completion}" DEPENDS nearside
  COMMAND nearside manual > "${man_page}"
  COMMAND nearside completion > "${completion}"
  COMMENT "Writing the man page and the completion" VERBATIM)
add_custom_target(nearside_manual ALL DEPENDS "${man_page}" "${completion}")
