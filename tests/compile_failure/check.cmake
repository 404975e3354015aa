# cmake -DTREE=... -DTARGET=... -DMESSAGE=... [-DMOST_LINES=...] -P check.cmake
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${TREE}" --target ${TARGET} RESULT_VARIABLE refused
                OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT refused OR NOT output MATCHES "error.*${MESSAGE}")
  message(FATAL_ERROR "It must be refused with '${MESSAGE}', but the compiler said:\n${output}")
endif()

# The compiler's own lines name a source file, or are indented.
string(REGEX MATCHALL "\n( |[^ \n]*pp:|In file)" lines "${output}")
list(LENGTH lines count)
if(MOST_LINES AND count GREATER MOST_LINES)
  message(FATAL_ERROR "The error has ${count} lines:\n${output}")
endif()
