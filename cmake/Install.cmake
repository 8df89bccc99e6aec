include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(configured ${PROJECT_BINARY_DIR}/packaging)

# A program with its manual page and completions. Other projects know it as ralc::<name>, whether
# they use find_package or FetchContent.
function(ral_install_program name component)
  add_executable(ralc::${name} ALIAS ${name})
  configure_file(${packaging}/man/${name}.1.in ${configured}/${name}.1 @ONLY)
  install(TARGETS ${name} EXPORT ralc COMPONENT ${component})
  install(FILES ${configured}/${name}.1
          DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
  install(FILES ${packaging}/completions/${name}.bash RENAME ${name}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT ${component})
  install(FILES ${packaging}/completions/${name}.zsh RENAME _${name}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions COMPONENT ${component})
endfunction()

ral_install_program(ralrun launcher)
install(TARGETS ralrun-self-test COMPONENT launcher)
if(UNIX)
  install(TARGETS ralrun-gateway COMPONENT launcher)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  install(TARGETS ralrun-keeper COMPONENT launcher)
  install(FILES ${packaging}/apparmor/ralrun
          DESTINATION ${CMAKE_INSTALL_DATADIR}/ralc/apparmor COMPONENT launcher)
endif()

if(RALC_COMPILER)
  ral_install_program(ralc compiler)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples
          DESTINATION ${CMAKE_INSTALL_DATADIR}/ralc COMPONENT compiler)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC COMPONENT compiler)
  install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC COMPONENT compiler OPTIONAL)
endif()

if(TARGET ralrun_library)
  add_library(ralc::libralrun ALIAS ralrun_library)
  add_dependencies(ralrun_library ralrun) # which it runs
  set_target_properties(ralrun_library PROPERTIES
    EXPORT_NAME libralrun
    INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/library>)
  install(TARGETS ralrun_library EXPORT ralc COMPONENT library
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(FILES ${PROJECT_SOURCE_DIR}/runtime/library/ralrun.h TYPE INCLUDE COMPONENT library)

  # Relative to the file itself, so that it holds wherever the tree is installed.
  file(RELATIVE_PATH libdir_to_includedir
       ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${packaging}/ralrun.pc.in ${configured}/ralrun.pc @ONLY)
  install(FILES ${configured}/ralrun.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
endif()

install(EXPORT ralc NAMESPACE ralc:: FILE ralcConfig.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ralc COMPONENT library)
write_basic_package_version_file(${configured}/ralcConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${configured}/ralcConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ralc COMPONENT library)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(RALC_COMPILER AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The ralc project" CACHE STRING "The Debian package's maintainer")
  string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
  set(CPACK_PROJECT_CONFIG_FILE ${packaging}/generators.cmake)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
