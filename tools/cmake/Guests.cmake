# Guests are programs for the simulated RISC-V cores. NEARSIDE_GUEST_CC and NEARSIDE_GUEST_CXX are
# their compilers, and false if those are missing.
find_program(NEARSIDE_GUEST_CC riscv64-linux-gnu-gcc)
find_program(NEARSIDE_GUEST_CXX riscv64-linux-gnu-g++)
if(NOT NEARSIDE_GUEST_CC)
  message(NOTICE "riscv64-linux-gnu-gcc was not found, so the workloads edges and nearest, the "
    "example kernels and their tests are left out. To have them, install gcc-riscv64-linux-gnu "
    "and libc6-dev-riscv64-cross.")
endif()

if(POLICY CMP0116)
  cmake_policy(SET CMP0116 NEW)
endif()

# nearside_guest(OUTPUT_ELF SOURCE... [FLAGS FLAG...] [LIBRARIES NAME_OR_PATH...])
# Builds FOLDER/NAME.elf as the target nearside-guest-NAME, or does nothing without the compiler.
function(nearside_guest output)
  cmake_parse_arguments(PARSE_ARGV 1 guest "" "" "FLAGS;LIBRARIES")
  set(linker "${NEARSIDE_GUEST_CC}")
  if(guest_UNPARSED_ARGUMENTS MATCHES "\\.cpp(;|$)")
    set(linker "${NEARSIDE_GUEST_CXX}")
  endif()
  if(NOT NEARSIDE_GUEST_CC OR NOT linker)
    return()
  endif()

  get_filename_component(output "${output}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  get_filename_component(folder "${output}" DIRECTORY)
  get_filename_component(name "${output}" NAME_WLE)
  set(object_folder "${CMAKE_CURRENT_BINARY_DIR}/guest-${name}.dir")
  file(MAKE_DIRECTORY "${folder}" "${object_folder}")
  set(flags -O2 -Wall -Wextra "-I${PROJECT_SOURCE_DIR}/apps/guest/include")
  if(NEARSIDE_WERROR)
    list(APPEND flags -Werror)
  endif()

  set(objects "")
  foreach(source IN LISTS guest_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(file "${source}" NAME)
    set(object "${object_folder}/${file}.o")
    set(compiler "${NEARSIDE_GUEST_CC}")
    if(source MATCHES "\\.cpp$")
      set(compiler "${NEARSIDE_GUEST_CXX}")
    endif()
    set(depfile "")
    if(POLICY CMP0116)  # Before it, only some generators read depfiles.
      set(depfile DEPFILE "${object}.d")
    endif()
    add_custom_command(OUTPUT "${object}"
      COMMAND "${compiler}" ${flags} ${guest_FLAGS} -MMD -MF "${object}.d" -c "${source}"
        -o "${object}"
      DEPENDS "${source}" ${depfile}
      COMMENT "Compiling ${file} for RISC-V" VERBATIM)
    list(APPEND objects "${object}")
  endforeach()

  set(archives ${guest_LIBRARIES})
  list(FILTER archives INCLUDE REGEX "/")
  list(TRANSFORM guest_LIBRARIES PREPEND -l REGEX "^[^-/][^/]*$")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${linker}" -static ${guest_FLAGS} ${objects} ${guest_LIBRARIES} -o "${output}"
    DEPENDS ${objects} ${archives}
    COMMENT "Linking the guest ${name}" VERBATIM)
  add_custom_target(nearside-guest-${name} ALL DEPENDS "${output}")
endfunction()
