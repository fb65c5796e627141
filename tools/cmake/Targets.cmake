# The settings that every target of the project shares.
function(nearside_target target)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_compile_definitions(${target} PRIVATE NEARSIDE_VERSION="${PROJECT_VERSION}")
  # Fused multiply-adds would make results differ from one processor to another.
  target_compile_options(${target} PRIVATE -ffp-contract=off
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    $<$<BOOL:${NEARSIDE_WERROR}>:-Werror>)
  if(NEARSIDE_SANITIZE OR NEARSIDE_FUZZ)
    # GCC's "undefined" leaves out the casts.
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE ${sanitizers})
  endif()
  if(NEARSIDE_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    # AddressSanitizer cannot see an index that is past a string's end but within its buffer.
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
  endif()
  if(NEARSIDE_UNITY)
    nearside_join_folders(${target})
  endif()
endfunction()

# For the code that runs for every request. It writes its jobs field by field, and a wider load of
# two of them has to wait until both have reached the cache.
function(nearside_hot_path target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2> -fno-tree-slp-vectorize -fno-plt)
endfunction()

# Most of a file's time goes on the headers that its neighbours include too.
function(nearside_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder "${source}" DIRECTORY)
    if(folder AND NOT IS_ABSOLUTE "${source}")
      string(MAKE_C_IDENTIFIER "${folder}" group)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# nearside_library(TARGET [FILE]... [FOLDERS FOLDER...] [ONLY REGEX] [EXCEPT REGEX]) takes the source
# files under the folders.
function(nearside_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ONLY;EXCEPT" FOLDERS)
  set(sources "")
  foreach(folder IN LISTS arg_FOLDERS)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
      "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
    list(APPEND sources ${found})
  endforeach()
  if(arg_ONLY)
    list(FILTER sources INCLUDE REGEX "${arg_ONLY}")
  endif()
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCEPT}")
  endif()
  add_library(${target} STATIC ${sources} ${arg_UNPARSED_ARGUMENTS})
  nearside_target(${target})
endfunction()

# Has a library installed, as Nearside::NAME.
function(nearside_export target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY NEARSIDE_LIBRARIES ${target})
endfunction()

# Has libraries installed that the public ones need.
function(nearside_export_internal)
  foreach(target IN LISTS ARGN)
    string(REPLACE nearside_ internal_ name ${target})
    nearside_export(${target} ${name})
  endforeach()
endfunction()

# Nearside::NAME is for other projects: the libraries that follow, and this folder's public headers.
function(nearside_public_library name)
  set(target nearside_public_${name})
  add_library(${target} INTERFACE)
  add_library(Nearside::${name} ALIAS ${target})
  target_link_libraries(${target} INTERFACE ${ARGN})
  target_compile_features(${target} INTERFACE cxx_std_17)
  target_include_directories(${target} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/platform/include>"
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  nearside_export(${target} ${name})
endfunction()

function(nearside_executable target)
  add_executable(${target} ${ARGN})
  nearside_target(${target})
endfunction()

# Writes a source file that defines nearside::FUNCTION() from the TOML files in the folders of
# configs/ that are named after it.
function(nearside_embed_configs output function)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/configs/\\0/*.toml" OUTPUT_VARIABLE globs)
  file(GLOB files CONFIGURE_DEPENDS ${globs})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(path IN LISTS files)
    get_filename_component(name "${path}" NAME_WLE)
    get_filename_component(folder "${path}" DIRECTORY)
    get_filename_component(folder "${folder}" NAME)
    file(READ "${path}" text)
    string(APPEND rows "{\"${name}\", \"${folder}\", R\"preset(${text})preset\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include "platform/core/presets.hpp"
const std::vector<nearside::Preset>& nearside::@function@() {
  static const std::vector<Preset> all{@rows@};
  return all;
}
]])
endfunction()
