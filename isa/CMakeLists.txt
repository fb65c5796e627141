nearside_library(nearside_script
  script/block_stack.cpp
  script/call_line.cpp
  script/commands.cpp
  script/definitions.cpp
  script/exchange.cpp
  script/expression.cpp
  script/interpreter.cpp
  script/key_client.cpp
  script/key_command.cpp
  script/key_line.cpp
  script/key_operands.cpp
  script/nodes.cpp
  script/operands.cpp
  script/parser.cpp
  script/requests.cpp
  script/script_text.cpp
  script/tokens.cpp)
target_link_libraries(nearside_script PUBLIC nearside_core)

nearside_library(nearside_riscv
  riscv/burst.cpp
  riscv/calls/descriptor_calls.cpp
  riscv/calls/descriptors.cpp
  riscv/calls/memory_calls.cpp
  riscv/calls/path_calls.cpp
  riscv/calls/process_calls.cpp
  riscv/calls/task.cpp
  riscv/calls/time_calls.cpp
  riscv/compressed.cpp
  riscv/core.cpp
  riscv/decoder.cpp
  riscv/executable.cpp
  riscv/float_unit.cpp
  riscv/loader.cpp
  riscv/mappings.cpp
  riscv/memory.cpp
  riscv/process.cpp
  riscv/soft_float.cpp)
target_link_libraries(nearside_riscv PUBLIC nearside_core)

nearside_export_internal(nearside_riscv nearside_script)
