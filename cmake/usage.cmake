# What linking seethru brings: C++20, and OpenMP where it is found. The installed package asks again, since its
# user's compilers may be others, so none of this is exported.
function(seethru_add_usage target)
  set(features cxx_std_20 hip_std_20)
  set(options "")
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # These do not know that nvcc has C++20.
    list(APPEND options "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
  else()
    list(APPEND features cuda_std_20)
  endif()

  if(CMAKE_CXX_COMPILER_LOADED)
    find_package(OpenMP QUIET COMPONENTS CXX)
  endif()
  if(OpenMP_CXX_FOUND)
    target_link_libraries(${target} INTERFACE "$<BUILD_INTERFACE:OpenMP::OpenMP_CXX>")
    # That target flags only C++ sources, and the CPU executor is there in CUDA sources too.
    list(APPEND options "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=${OpenMP_CXX_FLAGS}>")
  else()
    message(STATUS "seethru: no OpenMP for the CXX language, so the CPU executor runs on one thread")
  endif()

  target_compile_features(${target} INTERFACE ${features})
  foreach(option IN LISTS options)
    target_compile_options(${target} INTERFACE "$<BUILD_INTERFACE:${option}>")
  endforeach()
endfunction()
