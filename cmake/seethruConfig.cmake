# Read by find_package(seethru). It defines seethru::seethru.
if(NOT TARGET seethru::seethru)
  include("${CMAKE_CURRENT_LIST_DIR}/seethruTargets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/usage.cmake")
  seethru_add_usage(seethru::seethru)
endif()
