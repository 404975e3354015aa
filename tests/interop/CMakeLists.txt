# Each needs a package, and is left out without it: `scripts/setup interop mpi` installs them all.
if(SEETHRU_MDSPAN_INCLUDE_DIR OR SEETHRU_BACKEND STREQUAL "cuda")
  add_test_program(mdspan_tests interop mdspan_test.cpp)
endif()

find_program(SEETHRU_NUMPY_PYTHON python PATHS "${SEETHRU_TOOLS}/interop/bin" NO_DEFAULT_PATH)
if(SEETHRU_BACKEND STREQUAL "cpu" AND SEETHRU_DLPACK_INCLUDE_DIR AND SEETHRU_NUMPY_PYTHON)
  add_library(dlpack_calls SHARED dlpack_calls.cpp rearranging_calls.cpp)
  seethru_compile_for_backend(dlpack_calls)
  add_dependencies(tests dlpack_calls)
  add_test(NAME DLPack.NumPy COMMAND "${SEETHRU_NUMPY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/dlpack_test.py"
                                     "$<TARGET_FILE:dlpack_calls>")
  add_test(NAME Rearranging.NumPy COMMAND "${SEETHRU_NUMPY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/rearranging_test.py"
                                          "$<TARGET_FILE:dlpack_calls>")
  set_tests_properties(DLPack.NumPy Rearranging.NumPy PROPERTIES LABELS interop)
endif()

if(MPI_CXX_FOUND)
  seethru_add_program(mpi_tests mpi_test.cpp)
  target_link_libraries(mpi_tests PRIVATE GTest::gtest ${MPI_CXX_LIBRARIES})
  add_dependencies(tests mpi_tests)
  set(open_mpi OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
               PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_btl=self,vader OMP_WAIT_POLICY=passive)
  foreach(ranks RANGE 1 4)
    add_test(NAME Mpi.Ranks${ranks} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                            "$<TARGET_FILE:mpi_tests>")
    set_tests_properties(Mpi.Ranks${ranks} PROPERTIES LABELS interop ENVIRONMENT "${open_mpi}" TIMEOUT 300)
  endforeach()
endif()
