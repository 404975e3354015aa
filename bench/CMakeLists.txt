# Each file registers its own jobs or spellings, so adding one here is all that it takes.
seethru_add_program(
  bench
  cliffs/copies.cpp
  cliffs/in_order.cpp
  cliffs/jobs.cpp
  edges/jobs.cpp
  edges/neighbours.cpp
  edges/rearranging.cpp
  flat/copies.cpp
  flat/reductions.cpp
  flat/sums.cpp
  flat/jobs.cpp
  groups/jobs.cpp
  groups/views.cpp
  harness/measure.cpp
  harness/report.cpp
  harness/verdict.cpp
  indexed/jobs.cpp
  indexed/views.cpp
  mix/copies.cpp
  mix/edges.cpp
  mix/groups.cpp
  mix/in_order.cpp
  mix/indexed.cpp
  mix/mix.cpp
  mix/reductions.cpp
  mix/sorts.cpp
  nd/copies.cpp
  nd/jobs.cpp
  nd/reductions.cpp
  nd/sweep.cpp
  nd/sweep_views.cpp
  ordered/jobs.cpp
  ordered/views.cpp
  sorting/jobs.cpp
  sorting/searches.cpp
  sorting/sorts.cpp
  main.cpp)
target_include_directories(bench PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")

find_package(Threads REQUIRED)
target_link_libraries(bench PRIVATE Threads::Threads)

if(SEETHRU_BACKEND STREQUAL "cpu")
  set(SEETHRU_BENCH_ARCHITECTURE native CACHE STRING "The CPU benchmark's -march, or empty for none")
  if(SEETHRU_BENCH_ARCHITECTURE)
    target_compile_options(bench PRIVATE -march=${SEETHRU_BENCH_ARCHITECTURE})
  endif()
  target_sources(bench PRIVATE cpu/cliff_loops.cpp cpu/edge_loops.cpp cpu/group_loops.cpp cpu/index_loops.cpp
                               cpu/loops.cpp cpu/sort_loops.cpp)
  # Only the packaged one, since Thrust 3.0 cannot compile the jobs. `make bench` may install it after this tree
  # was first configured, so the search is not cached.
  find_path(SEETHRU_THRUST_INCLUDE_DIR thrust/version.h HINTS "${SEETHRU_TOOLS}/cccl/include" PATH_SUFFIXES cccl
            NO_CACHE NO_DEFAULT_PATH)
  if(SEETHRU_THRUST_INCLUDE_DIR AND TARGET OpenMP::OpenMP_CXX)
    target_sources(bench PRIVATE cpu/thrust.cpp cpu/thrust_sorts.cpp)
    target_include_directories(bench SYSTEM PRIVATE "${SEETHRU_THRUST_INCLUDE_DIR}")
    target_compile_definitions(bench PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP)
  endif()
endif()

# The peers include no header of the library, so changing it never recompiles them.
if(SEETHRU_BACKEND STREQUAL "cuda")
  add_library(bench_cub OBJECT flat/cub/copies.cpp flat/cub/reductions.cpp flat/cub/returned_sum.cpp indexed/cub.cpp
                               nd/cub.cpp ordered/cub.cpp sorting/cub.cpp)
  seethru_compile_for_backend(bench_cub)
  # Not as a system folder, which nvcc would search only after the toolkit's own CCCL.
  target_include_directories(bench_cub PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" ${SEETHRU_CCCL_INCLUDE_DIR})
  target_link_libraries(bench PRIVATE bench_cub)
endif()
