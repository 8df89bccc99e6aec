ral_component(ral_frontend frontend PUBLIC ral_ir PRIVATE ral_grammar
              PRECOMPILE <llvm/ADT/StringExtras.h>)

# Debian has toml++ only as a shared library or as headers, and ralc links statically.
target_include_directories(ral_frontend SYSTEM PRIVATE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     agents/*.ral bases/*.ral hosts/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded})
set(cases "")
foreach(name IN LISTS embedded)
  file(READ ${name} text)
  string(APPEND cases "  if (name == \"${name}\")\n    return R\"embedded(${text})embedded\";\n")
endforeach()
configure_file(embedded_files.cpp.in embedded_files.cpp @ONLY)
target_sources(ral_frontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
