file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
if(NOT LINUX)
  list(FILTER sources EXCLUDE REGEX /tools/ralc/draft/)
endif()
add_executable(ralc ${sources})
if(LINUX)
  target_link_libraries(ralc PRIVATE ral_linux_system ${ZLIB_LIBRARY})
endif()
ral_expose_headers(ralc tools/ralc)
target_link_libraries(ralc PRIVATE ral_frontend ral_audit ral_lowering_linux ral_lowering_macos
                      ral_lowering_windows ral_options ral_posix CLI11::CLI11)
set_property(SOURCE command_line.cpp output/findings.cpp PROPERTY COMPILE_DEFINITIONS
             RAL_VERSION="${PROJECT_VERSION}")
# Some systems have only shared builds of these, and then ralc is linked dynamically.
set(shared ${ANTLR_LIBRARY} ${UTF8PROC_LIBRARY} ${LLVM_SUPPORT_LIBRARY} ${ZLIB_LIBRARY})
list(FILTER shared EXCLUDE REGEX "\\.a$")
if(RALC_STATIC AND NOT APPLE AND NOT shared)
  target_link_options(ralc PRIVATE -static LINKER:--gc-sections
                      LINKER:--wrap=getpwnam_r,--wrap=getpwuid_r) # See no_user_database.cpp.
endif()
ral_warnings(ralc)
ral_precompile(ralc <fmt/format.h> <llvm/ADT/StringExtras.h> <llvm/Support/JSON.h>)
# `run`, `doctor` and `verify --live` execute the launcher.
if(TARGET ralrun)
  add_dependencies(ralc ralrun)
endif()
