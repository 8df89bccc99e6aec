ral_component(ral_options runtime/options PUBLIC ral_binding)
set_property(SOURCE options/command_line.cpp PROPERTY COMPILE_DEFINITIONS
             RAL_VERSION="${PROJECT_VERSION}")

if(UNIX)
  ral_component(ral_posix runtime/posix PUBLIC ral_binding)
endif()

# Each system's launcher is the target `ral_launcher`.
if(WIN32)
  add_subdirectory(windows)
elseif(APPLE)
  add_subdirectory(macos)
else()
  add_subdirectory(linux)
  add_subdirectory(library)
  add_subdirectory(keeper)
endif()

if(UNIX)
  add_subdirectory(gateway)
endif()
