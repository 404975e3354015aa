# The install rules, and CPack's archive of the same files.
include(CMakePackageConfigHelpers)

set(seethru_config_folder share/cmake/seethru)
# A program written for one release works with every later one.
write_basic_package_version_file("${PROJECT_BINARY_DIR}/seethruConfigVersion.cmake" COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)

install(DIRECTORY include/seethru DESTINATION include)
install(TARGETS seethru EXPORT seethruTargets)
install(EXPORT seethruTargets NAMESPACE seethru:: DESTINATION ${seethru_config_folder})
install(FILES cmake/seethruConfig.cmake cmake/usage.cmake "${PROJECT_BINARY_DIR}/seethruConfigVersion.cmake"
        DESTINATION ${seethru_config_folder})
install(FILES LICENSE README.md DESTINATION share/doc/seethru)
install(DIRECTORY docs DESTINATION share/doc/seethru)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME seethru-${PROJECT_VERSION})
  set(CPACK_SOURCE_IGNORE_FILES /build/ /.git/)
  include(CPack)
endif()
