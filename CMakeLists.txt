cmake_minimum_required(VERSION 3.25)

# No language yet: the back end chooses the compiler, and a subproject takes its parent's.
project(
  seethru
  VERSION 0.1.0
  DESCRIPTION "Lazy iterators and views, and parallel algorithms that see through them"
  LANGUAGES NONE)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/backend.cmake)
endif()

add_library(seethru INTERFACE)
add_library(seethru::seethru ALIAS seethru)
target_include_directories(seethru INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                             "$<INSTALL_INTERFACE:include>")
include(cmake/usage.cmake)
seethru_add_usage(seethru)

option(SEETHRU_INSTALL "Add seethru's install rules" ${PROJECT_IS_TOP_LEVEL})
if(SEETHRU_INSTALL)
  include(cmake/install.cmake)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(BUILD_TESTING "Build the tests, which need GoogleTest" ON)
if(BUILD_TESTING)
  enable_testing()
  include(cmake/testing.cmake)
  include(cmake/header_check.cmake)
endif()
add_subdirectory(bench EXCLUDE_FROM_ALL)
add_subdirectory(examples EXCLUDE_FROM_ALL)
