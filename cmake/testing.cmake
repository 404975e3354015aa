# Adds tests/, with GoogleTest and with assertions on.

find_package(GTest CONFIG QUIET)
if(NOT GTest_FOUND)
  # Build it from source: the system package manager's copy if there is one, else the upstream release.
  execute_process(COMMAND ${SEETHRU_SETUP} googletest RESULT_VARIABLE not_packaged)
  if(NOT not_packaged)
    set(FETCHCONTENT_SOURCE_DIR_GOOGLETEST "${SEETHRU_TOOLS}/googletest/usr/src/googletest")
  endif()
  include(FetchContent)
  FetchContent_Declare(
    googletest
    URL https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz
    URL_HASH SHA256=8ad598c73ad796e0d8280b082cebd82a630d73e73cd3c70057938a6501bba5d7
    SYSTEM)
  set(INSTALL_GTEST OFF)
  FetchContent_MakeAvailable(googletest)
endif()

# The packages that interop/ works with, where they are installed.
set(interop "${SEETHRU_TOOLS}/interop/include")
function(seethru_is_dlpack_1 result folder)
  set(version "")
  if(EXISTS "${folder}/dlpack/dlpack.h")
    file(STRINGS "${folder}/dlpack/dlpack.h" version REGEX "define DLPACK_MAJOR_VERSION")
  endif()
  if(NOT version)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_path(SEETHRU_DLPACK_INCLUDE_DIR dlpack/dlpack.h HINTS "${interop}" VALIDATOR seethru_is_dlpack_1)
find_path(SEETHRU_MDSPAN_INCLUDE_DIR experimental/mdspan HINTS "${interop}")
find_path(SEETHRU_ONEDPL_INCLUDE_DIR oneapi/dpl/algorithm HINTS "${SEETHRU_TOOLS}/onedpl/include")
if(SEETHRU_BACKEND MATCHES "^(cpu|cuda)$")
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  foreach(folder IN LISTS SEETHRU_DLPACK_INCLUDE_DIR SEETHRU_MDSPAN_INCLUDE_DIR MPI_CXX_INCLUDE_DIRS)
    if(folder)
      target_include_directories(seethru_backend SYSTEM INTERFACE "${folder}")
    endif()
  endforeach()
  target_compile_definitions(seethru_backend INTERFACE ${MPI_CXX_COMPILE_DEFINITIONS})
endif()

set(SEETHRU_UNUSABLE_HEADERS "")
if(NOT SEETHRU_DLPACK_INCLUDE_DIR)
  list(APPEND SEETHRU_UNUSABLE_HEADERS seethru/interop/dlpack.hpp)
endif()
if(NOT SEETHRU_MDSPAN_INCLUDE_DIR)
  list(APPEND SEETHRU_UNUSABLE_HEADERS experimental/mdspan)
endif()
if(NOT MPI_CXX_FOUND)
  list(APPEND SEETHRU_UNUSABLE_HEADERS seethru/interop/mpi.hpp)
endif()

# Tests are listed when they run, because the machine that builds them may be unable to start them.
set(CMAKE_GTEST_DISCOVER_TESTS_DISCOVERY_MODE PRE_TEST)

set(SEETHRU_TEST_OPTIMIZATION -O2 CACHE STRING "The tests' optimisation flags in a Release build")
block()
  string(TOUPPER "CMAKE_${SEETHRU_LANGUAGE}_FLAGS_${CMAKE_BUILD_TYPE}" flags)
  string(REPLACE -DNDEBUG "" ${flags} "${${flags}}")
  set(CMAKE_${SEETHRU_LANGUAGE}_FLAGS_RELEASE "${SEETHRU_TEST_OPTIMIZATION}")
  add_subdirectory(tests)
endblock()
