# One suite, built for each back end. Few programs, each of which also runs without CTest:
#
#   iterator_tests   compile-time tools, iterators, views, and other libraries' algorithms   label: iterators
#   kernel_tests     copies and reductions                                                   label: kernels
#   ordered_tests    scans, selections, segments and histograms                               label: kernels
#   group_tests      statistics and transform_groups                                         label: kernels
#   sort_tests       sorts, top_k, kth, merges and searches                                  label: kernels
#   index_tests      groups by index, buckets, ragged rows and atomics                       label: kernels
#   contract_tests   random cases, faults, repeatability and scale                           label: contract
#   unchecked_tests  what holds with assertions off                                          label: unchecked
#   sample_tests     each kind of kernel once                                                label: sample
#   collective_tests each of the GPU's collectives alone                                     label: collectives
#   choice_tests     which GPU kernel each call gets; it needs no GPU                        label: choice
#   nvrtc_tests      kernels that are compiled at run time                                   label: nvrtc
#
# Each distinct algorithm call compiles its own kernels, so tests vary sizes, offsets and strides at run time.

include(GoogleTest)
add_custom_target(tests)

# CMake's own unity builds leave out CUDA before version 3.31.
option(SEETHRU_JOIN_TESTS "Compile the files of each test program as one, which parses the headers once" OFF)

function(add_test_program target label)
  set(sources ${ARGN})
  if(SEETHRU_JOIN_TESTS AND ARGC GREATER 3)
    list(TRANSFORM sources REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"\n")
    string(JOIN "" includes ${sources})
    set(sources "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp")
    file(CONFIGURE OUTPUT "${sources}" CONTENT "${includes}" @ONLY)
  endif()
  seethru_add_program(${target} ${sources})
  target_link_libraries(${target} PRIVATE GTest::gtest_main)
  add_dependencies(tests ${target})
  if(SEETHRU_BACKEND STREQUAL "sycl")
    # SYCL compiles kernels anew in each process, so the whole program is one test.
    add_test(NAME ${target} COMMAND ${target})
    set_tests_properties(${target} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION "no sycl device")
  else()
    gtest_discover_tests(${target} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" PROPERTIES LABELS ${label})
  endif()
endfunction()

set(iterator_sources meta_test.cpp iterator_laws_test.cpp iterator_kinds_test.cpp view_test.cpp nd_view_test.cpp
                     rearranged_view_test.cpp porting_test.cpp)
set(kernel_sources memory_test.cpp copy_test.cpp composition_test.cpp reduce_test.cpp guard_page_test.cpp
                   trace_test.cpp nd_copy_test.cpp along_test.cpp overlap_test.cpp element_test.cpp rearrange_test.cpp)
set(ordered_sources scan_test.cpp select_test.cpp segment_test.cpp histogram_test.cpp)
set(group_sources statistics_test.cpp transform_groups_test.cpp)

if(SEETHRU_BACKEND STREQUAL "cpu")
  list(APPEND kernel_sources cpu_executor_test.cpp plan_test.cpp even_bins_test.cpp stream_memory_test.cpp)
elseif(SEETHRU_BACKEND STREQUAL "sycl")
  list(APPEND iterator_sources sycl_test.cpp)
else()
  list(APPEND kernel_sources stream_test.cpp)
endif()
if(SEETHRU_BACKEND STREQUAL "cuda")
  list(APPEND iterator_sources cccl_test.cpp)
elseif(SEETHRU_BACKEND STREQUAL "hip")
  list(APPEND iterator_sources rocprim_test.cpp)
endif()

add_test_program(iterator_tests iterators ${iterator_sources})
add_test_program(kernel_tests kernels ${kernel_sources})
add_test_program(ordered_tests kernels ${ordered_sources})
add_test_program(group_tests kernels ${group_sources})
add_test_program(sort_tests kernels sort_test.cpp top_k_test.cpp merge_test.cpp)
add_test_program(index_tests kernels by_index_test.cpp ragged_test.cpp atomic_test.cpp)
option(SEETHRU_CONTRACT_TESTS "Build the tests of random cases, faults and scale, which compile slowest" ON)
if(SEETHRU_CONTRACT_TESTS)
  add_test_program(contract_tests contract contract/differential_copy_test.cpp contract/differential_group_test.cpp
                   contract/differential_index_test.cpp
                   contract/differential_rearrange_test.cpp contract/differential_sort_test.cpp
                   contract/differential_transform_test.cpp contract/fault_test.cpp contract/scale_test.cpp)
  # The other programs have -std=c++20, in which the standard's traits differ.
  set_target_properties(contract_tests PROPERTIES CXX_EXTENSIONS ON)
endif()
add_test_program(unchecked_tests unchecked unchecked_test.cpp)
add_test_program(sample_tests sample sample_test.cpp)

if(SEETHRU_BACKEND STREQUAL "cpu")
  add_test_program(choice_tests choice kernel_choice_test.cpp)
  target_compile_options(choice_tests PRIVATE -O0)
else()
  add_test_program(collective_tests collectives collective_test.cpp)
endif()
if(SEETHRU_BACKEND STREQUAL "cuda" AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  find_package(CUDAToolkit REQUIRED)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
  add_test_program(nvrtc_tests nvrtc nvrtc_test.cpp)
  target_compile_definitions(nvrtc_tests PRIVATE SEETHRU_CUDA_HEADERS="${cuda_headers}")
  target_link_libraries(nvrtc_tests PRIVATE CUDA::nvrtc)
endif()

if(SEETHRU_BACKEND STREQUAL "sycl")
  add_test_program(sycl_option_tests options sycl_options_test.cpp)
  add_test(NAME Sample.KernelsNeedNoDouble
           COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:sample_tests>" -P
                   "${CMAKE_CURRENT_SOURCE_DIR}/needs_no_double.cmake")
  set_tests_properties(Sample.KernelsNeedNoDouble PROPERTIES LABELS sample)
endif()

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
add_subdirectory(compile_failure)
add_subdirectory(surroundings)
if(SEETHRU_BACKEND MATCHES "^(cpu|cuda)$")
  add_subdirectory(interop)
elseif(SEETHRU_BACKEND STREQUAL "sycl" AND SEETHRU_ONEDPL_INCLUDE_DIR)
  add_test_program(onedpl_tests interop interop/onedpl_test.cpp)
  target_include_directories(onedpl_tests SYSTEM PRIVATE "${SEETHRU_ONEDPL_INCLUDE_DIR}")
endif()

# The manual's code. Only the CPU's tree takes it all; the others take what is marked as theirs.

if(Python3_FOUND AND SEETHRU_BACKEND MATCHES "^(cpu|cuda|sycl)$")
  file(GLOB pages "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
  set(extract "${CMAKE_CURRENT_SOURCE_DIR}/extract_manual.py")
  list(JOIN SEETHRU_UNUSABLE_HEADERS "," unusable)
  add_custom_command(
    OUTPUT manual.cpp
    COMMAND "${Python3_EXECUTABLE}" -B "${extract}" ${SEETHRU_BACKEND} "${unusable}," manual.cpp ${pages}
    DEPENDS "${extract}" ${pages}
    VERBATIM)
  add_test_program(manual_tests manual "${CMAKE_CURRENT_BINARY_DIR}/manual.cpp")
  target_include_directories(manual_tests PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_options(manual_tests PRIVATE -O0 -w)
  target_link_libraries(manual_tests PRIVATE ${MPI_CXX_LIBRARIES})
endif()
