find_package(Boost REQUIRED CONFIG COMPONENTS program_options)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(ZLIB REQUIRED)

include("${CMAKE_CURRENT_LIST_DIR}/NearsideSystemC.cmake")
if(NOT TARGET SystemC::systemc)
  message(FATAL_ERROR "${nearside_no_systemc}")
endif()

# One that the project around is yet to build cannot be tried.
get_target_property(systemc_is_imported SystemC::systemc IMPORTED)
if(NOT systemc_is_imported)
  return()
endif()
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES SystemC::systemc)
check_cxx_source_compiles("#include <systemc>\nint sc_main(int, char**) { return 0; }"
  NEARSIDE_SYSTEMC_LINKS)
unset(CMAKE_REQUIRED_LIBRARIES)
if(NOT NEARSIDE_SYSTEMC_LINKS)
  unset(NEARSIDE_SYSTEMC_LINKS CACHE)
  message(FATAL_ERROR "SystemC does not link as C++${CMAKE_CXX_STANDARD}. "
    "Set CMAKE_CXX_STANDARD to the standard that it was built with, 17 or later.")
endif()
