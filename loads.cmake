# Sources of the loads and the systems.
target_sources(nearside_specs PRIVATE models/system/system_config.cpp)
target_sources(nearside_models PRIVATE models/storage/raid0.cpp models/system/disk_drive.cpp)
