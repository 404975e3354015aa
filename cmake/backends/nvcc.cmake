# What the two back ends that compile with nvcc share.

enable_language(CXX)
if(NOT DEFINED CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
  set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/has-nvidia-gpu" RESULT_VARIABLE no_gpu)
  if(no_gpu)
    set(architecture 90-real)
  else()
    set(architecture native)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architecture} CACHE STRING "NVIDIA architectures to compile for")
endif()

# Programs need only a driver, so they can be built on one machine and run on another.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(CMAKE_SKIP_BUILD_RPATH ON)

enable_language(CUDA)
set(SEETHRU_LANGUAGE CUDA)
set(CMAKE_CUDA_USE_RESPONSE_FILE_FOR_INCLUDES OFF) # Keeps compile_commands.json readable to other tools.
target_compile_options(seethru_backend INTERFACE --extended-lambda -Xcompiler=-Wall,-Wextra -Xfatbin=-compress-all)
