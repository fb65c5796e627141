# The specs and their arithmetic need no SystemC, so the front end starts without loading it.
set(specs "(_spec|_check|_config|cost_model|layout|seek_curve|topology|timing)\\.cpp$|/pipeline/")
nearside_library(nearside_specs FOLDERS . ONLY "${specs}")
target_link_libraries(nearside_specs PUBLIC nearside_core tsl::robin_map)

nearside_library(nearside_models FOLDERS . EXCEPT "${specs}")
target_link_libraries(nearside_models PUBLIC nearside_specs nearside_sim PRIVATE Boost::headers)
nearside_hot_path(nearside_models)
target_precompile_headers(nearside_models REUSE_FROM nearside_sim)

nearside_export_internal(nearside_models nearside_specs)
nearside_public_library(models nearside_models)
