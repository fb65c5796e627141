# Reports carry their own copy of Chart.js, which comes from the distribution's package.
find_file(NEARSIDE_CHART_JS NAMES chart.umd.min.js chart.umd.js chart.min.js
  PATHS /usr/share /usr/local/share PATH_SUFFIXES javascript/chart.js nodejs/chart.js/dist
  DOC "A browser build of Chart.js 3 or 4")

# Writes a source file that defines the functions of apps/cli/report/page/assets.hpp.
function(nearside_embed_page_assets output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" STYLE SCRIPTS)
  set(library "")
  if(NEARSIDE_CHART_JS)
    file(READ "${NEARSIDE_CHART_JS}" library)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${NEARSIDE_CHART_JS}")
    # A browser's tools would ask for the map.
    string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" library "${library}")
  endif()
  if(NOT library MATCHES "Chart\\.js v[34]\\.")
    message(WARNING "Chart.js 3 or 4 was not found, so --report will not work. "
      "Install libjs-chart.js, or set NEARSIDE_CHART_JS.")
    set(library "")
  endif()

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_STYLE} ${arg_SCRIPTS})
  file(READ "${arg_STYLE}" style)
  set(scripts "")
  foreach(path IN LISTS arg_SCRIPTS)
    file(READ "${path}" text)
    string(APPEND scripts "${text}")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include "apps/cli/report/page/assets.hpp"
std::string_view nearside::report::chart_library() { return R"asset(@library@)asset"; }
std::string_view nearside::report::page_scripts() { return R"asset(@scripts@)asset"; }
std::string_view nearside::report::page_style() { return R"asset(@style@)asset"; }
]])
  set_source_files_properties("${output}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
