# Programs whose flags or neighbours differ from the other tests'. Each ends by aborting, so a shell runs it, and
# it passes by what it has printed.
function(add_aborting_test name target output)
  add_dependencies(tests ${target})
  add_test(NAME Surroundings.${name} COMMAND sh -c "\"$0\" || true" $<TARGET_FILE:${target}>)
  set_tests_properties(Surroundings.${name} PROPERTIES LABELS surroundings PASS_REGULAR_EXPRESSION "${output}"
                                                       SKIP_REGULAR_EXPRESSION "no usable")
endfunction()

if(Python3_FOUND)
  file(GLOB_RECURSE headers "${PROJECT_SOURCE_DIR}/include/*.hpp")
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/rival_names.py")
  add_custom_command(
    OUTPUT rival_names.hpp
    COMMAND "${Python3_EXECUTABLE}" -B "${script}" "${PROJECT_SOURCE_DIR}/include" rival_names.hpp
    DEPENDS "${script}" ${headers}
    VERBATIM)
  seethru_add_program(crowded crowded.cpp "${CMAKE_CURRENT_BINARY_DIR}/rival_names.hpp")
  target_include_directories(crowded PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  set_target_properties(crowded PROPERTIES CXX_EXTENSIONS ON)
  if(SEETHRU_LANGUAGE STREQUAL "CUDA")
    target_compile_options(crowded PRIVATE -O0 --no-exceptions -Xcompiler=-fno-exceptions)
  else()
    target_compile_options(crowded PRIVATE -O0 -fno-exceptions)
  endif()
  add_aborting_test(MacrosRivalNamesAndNoExceptions crowded "21 6 6 3.seethru: copy: in has shape")
endif()

if(SEETHRU_BACKEND STREQUAL "cpu" AND TARGET OpenMP::OpenMP_CXX)
  add_library(first_object OBJECT mixed_flags.cpp)
  target_include_directories(first_object PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_compile_features(first_object PRIVATE cxx_std_20)
  target_compile_options(first_object PRIVATE -O0 -flto -fno-exceptions -DFIRST -DNDEBUG)
  set_target_properties(first_object PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  seethru_add_program(mixed_flags $<TARGET_OBJECTS:first_object> mixed_flags.cpp)
  target_compile_options(mixed_flags PRIVATE -O0 -flto)
  target_link_options(mixed_flags PRIVATE -flto -Werror=odr) # which sees types that differ between the objects
  add_aborting_test(FilesKeepTheirOwnFlags mixed_flags "threads and exceptions work.*an index is outside")
endif()

# AdaptiveCpp says only this of itself until its header is included.
if(SEETHRU_BACKEND STREQUAL "cpu")
  add_test(NAME Surroundings.AdaptiveCppIsNotTakenForTheCpu
           COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -D__ADAPTIVECPP__ -E -dM -xc++ "-I${PROJECT_SOURCE_DIR}/include"
                   "${PROJECT_SOURCE_DIR}/include/seethru/platform/config.hpp")
  set_tests_properties(Surroundings.AdaptiveCppIsNotTakenForTheCpu
                       PROPERTIES LABELS surroundings PASS_REGULAR_EXPRESSION "SEETHRU_DEFAULT_CPU 0")
endif()
