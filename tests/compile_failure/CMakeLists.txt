# Each test compiles one mistake of mistakes.cpp, and passes if the compiler's error matches <message>.
# Under g++ the error must also be short.

function(add_compile_failure mistake message)
  string(TOLOWER "mistake_${mistake}" target)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL mistakes.cpp)
  seethru_compile_for_backend(${target})
  target_compile_definitions(${target} PRIVATE ${mistake})
  # As for a user: a warning alone refuses nothing.
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR OFF EXPORT_COMPILE_COMMANDS OFF)

  add_test(NAME CompileFailure.${mistake}
           COMMAND "${CMAKE_COMMAND}" "-DTREE=${PROJECT_BINARY_DIR}" -DTARGET=${target} "-DMESSAGE=${message}"
                   -DMOST_LINES=${most_lines} -P "${CMAKE_CURRENT_SOURCE_DIR}/check.cmake")
  set_tests_properties(CompileFailure.${mistake} PROPERTIES LABELS compile_failure RESOURCE_LOCK build_tree)
endfunction()

# Mistakes that every compiler refuses alike are tried once, with the quickest.
if(SEETHRU_BACKEND STREQUAL "cpu")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(most_lines 30)
  endif()
  add_compile_failure(STEP_MISSES_THE_END "step must be nonzero and divide")
  add_compile_failure(PICK_OUT_OF_RANGE "picked index is outside")
  add_compile_failure(VIEW_OF_A_TEMPORARY "temporary")
  add_compile_failure(READ_ONLY_OUTPUT "out must be writable")
  add_compile_failure(MAP_CANNOT_TAKE_ELEMENTS "f must take one element of each view")
  add_compile_failure(TRANSFORM_CANNOT_TAKE_ELEMENTS "f must take one element")
  add_compile_failure(FOR_EACH_CANNOT_TAKE_ELEMENTS "function must take one element")
  add_compile_failure(SELECT_CANNOT_TAKE_ELEMENTS "p must take one element")
  add_compile_failure(FOLD_CANNOT_TAKE_ELEMENTS "cannot take init and an element")
  add_compile_failure(RANK_OF_INDICES "one index for each axis")
  add_compile_failure(RANK_OF_AXES "must list each axis")
  add_compile_failure(RANK_OF_A_BOX "one integer for each axis")
  add_compile_failure(RANK_OF_STRIDES "as many strides as extents")
  add_compile_failure(VIEW_NOT_RANDOM_ACCESS "needs random access")
  add_compile_failure(RANGE_NOT_RANDOM_ACCESS "pass a view, or a sized random-access range")
  add_compile_failure(ITERATOR_NOT_RANDOM_ACCESS "pass a random-access iterator")
  add_compile_failure(VECTOR_OF_BOOL_OUTPUT "vector<bool>")
elseif(SEETHRU_BACKEND STREQUAL "cuda")
  add_compile_failure(HOST_ONLY_FUNCTION "host_only")
  add_compile_failure(HOST_ONLY_OPERATOR "operator ?\\+")
  add_compile_failure(HIDDEN_RETURN_TYPE "SEETHRU_FN")
elseif(SEETHRU_BACKEND STREQUAL "hip")
  add_compile_failure(HOST_ONLY_FUNCTION "__host__ function")
endif()
