# The target header_check compiles each header alone, to show that it includes what it uses.
#
# A vendor's back end takes the headers of its own folder. The CPU's takes all the others.

block()
  file(GLOB_RECURSE headers RELATIVE "${PROJECT_SOURCE_DIR}/include" CONFIGURE_DEPENDS include/*.hpp)
  if(SEETHRU_BACKEND STREQUAL "cpu")
    list(FILTER headers EXCLUDE REGEX "/backend/(cuda|hip|sycl)/")
  else()
    string(REGEX MATCH "^[a-z]+" vendor ${SEETHRU_BACKEND})
    list(FILTER headers INCLUDE REGEX "/backend/${vendor}/|^seethru/seethru.hpp$")
  endif()

  list(REMOVE_ITEM headers ${SEETHRU_UNUSABLE_HEADERS})

  set(sources "")
  foreach(header IN LISTS headers)
    set(source "${PROJECT_BINARY_DIR}/header_check/${header}.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "#include <${header}>\n")
    list(APPEND sources "${source}")
  endforeach()

  add_library(header_check OBJECT EXCLUDE_FROM_ALL ${sources})
  seethru_compile_for_backend(header_check)
endblock()
