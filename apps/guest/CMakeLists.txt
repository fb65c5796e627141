# Without these, a square root would be a call, and a fused multiply-add would round differently
# from the same program compiled natively.
set(exact -fno-math-errno -ffp-contract=off)
set(folder "${PROJECT_BINARY_DIR}/guest")
nearside_guest("${folder}/edges.elf" edges.c susan.c FLAGS ${exact} LIBRARIES m)
nearside_guest("${folder}/nearest.elf" nearest.c FLAGS ${exact} LIBRARIES m)
nearside_guest("${folder}/grep.elf" examples/grep.c)
nearside_guest("${folder}/histogram.elf" examples/histogram.c)

# The built-in workloads' programs are embedded, so that the simulator runs from anywhere.
set(embedded "")
set(code "")
set(lookups "")
if(NEARSIDE_GUEST_CC)
  foreach(name edges nearest)
    list(APPEND embedded "${folder}/${name}.elf")
    string(APPEND code "NEARSIDE_EMBED(${name}, R\"path(\"${folder}/${name}.elf\")path\")\n")
    string(APPEND lookups "  if (name == \"${name}\") return NEARSIDE_EMBEDDED(${name});\n")
  endforeach()
endif()
configure_file(built_in_guests.cpp.in built_in_guests.cpp @ONLY)
nearside_library(nearside_guests "${CMAKE_CURRENT_BINARY_DIR}/built_in_guests.cpp")
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/built_in_guests.cpp" PROPERTIES
  OBJECT_DEPENDS "${embedded}")
# A compiler cache does not see what the assembler includes.
set_target_properties(nearside_guests PROPERTIES CXX_COMPILER_LAUNCHER "")
if(NEARSIDE_GUEST_CC)
  add_dependencies(nearside_guests nearside-guest-edges nearside-guest-nearest)
endif()
