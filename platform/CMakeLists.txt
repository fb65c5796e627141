nearside_embed_configs("${CMAKE_CURRENT_BINARY_DIR}/presets.cpp" presets systems devices cores stores calibrations)
nearside_library(nearside_core "${CMAKE_CURRENT_BINARY_DIR}/presets.cpp" FOLDERS api core text)
target_link_libraries(nearside_core
  PUBLIC Boost::headers fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float> tomlplusplus::tomlplusplus ZLIB::ZLIB ICU::uc)

nearside_library(nearside_sim FOLDERS sim EXCEPT "^sim/main")
target_link_libraries(nearside_sim PUBLIC nearside_core SystemC::systemc)
nearside_hot_path(nearside_sim)
target_precompile_headers(nearside_sim PRIVATE sim/kernel.hpp)

nearside_library(nearside_runtime FOLDERS runtime)
target_link_libraries(nearside_runtime PUBLIC nearside_models PRIVATE Boost::context)
nearside_hot_path(nearside_runtime)
target_precompile_headers(nearside_runtime REUSE_FROM nearside_sim)

# For an executable that has an sc_main.
nearside_library(nearside_main sim/main.cpp)
target_link_libraries(nearside_main PUBLIC nearside_sim)

nearside_export_internal(nearside_core nearside_main nearside_runtime nearside_sim)
