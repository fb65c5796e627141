nearside_embed_configs("${CMAKE_CURRENT_BINARY_DIR}/presets.cpp" presets systems devices stores calibrations)
nearside_library(nearside_core
  api/key.cpp
  api/key_value.cpp
  api/key_value_client.cpp
  api/pace.cpp
  api/team.cpp
  core/absent_part.cpp
  core/config.cpp
  core/csv.cpp
  core/encoding.cpp
  core/error.cpp
  core/format_version.cpp
  core/input_file.cpp
  core/interruption.cpp
  core/line_source.cpp
  core/nesting.cpp
  core/number_style.cpp
  core/numbers.cpp
  core/output_file.cpp
  core/parameter_binding.cpp
  core/parameters.cpp
  core/preset_copy.cpp
  core/quantity.cpp
  core/real_text.cpp
  core/sheet.cpp
  core/statistics.cpp
  core/table.cpp
  core/table_reader.cpp
  core/text.cpp
  core/text_reader.cpp
  core/toml_document.cpp
  core/units.cpp
  core/zipfian.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/presets.cpp")
target_link_libraries(nearside_core
  PUBLIC Boost::headers fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float> tomlplusplus::tomlplusplus ZLIB::ZLIB ICU::uc)

nearside_library(nearside_sim
  sim/agenda.cpp
  sim/bottleneck.cpp
  sim/critical_path.cpp
  sim/energy_monitor.cpp
  sim/gtkwave_save.cpp
  sim/instant_tracer.cpp
  sim/latency_csv.cpp
  sim/perfetto_tracer.cpp
  sim/perfetto_writer.cpp
  sim/phase_log.cpp
  sim/ports.cpp
  sim/power_gauge.cpp
  sim/power_meter.cpp
  sim/power_tracks.cpp
  sim/resource.cpp
  sim/sanitizer.cpp
  sim/simulation.cpp
  sim/timetable.cpp
  sim/vcd_tracer.cpp
  sim/vcd_writer.cpp)
target_link_libraries(nearside_sim PUBLIC nearside_core SystemC::systemc)
target_precompile_headers(nearside_sim PRIVATE sim/kernel.hpp)

# For an executable that has an sc_main.
nearside_library(nearside_main sim/main.cpp)
target_link_libraries(nearside_main PUBLIC nearside_sim)

nearside_export_internal(nearside_core nearside_main nearside_sim)
