if(WIN32)
  set(system windows)
elseif(APPLE)
  set(system macos)
else()
  set(system linux)
endif()

add_executable(ralrun main_${system}.cpp)
ral_warnings(ralrun)
ral_components_of(ral_launcher components)
set_target_properties(ralrun PROPERTIES RAL_COMPONENTS "${components}")
if(system STREQUAL linux AND RALC_STATIC)
  target_link_options(ralrun PRIVATE -static LINKER:--gc-sections LINKER:-z,noseparate-code)
endif()

if(NOT (system STREQUAL linux AND CMAKE_BUILD_TYPE STREQUAL Release))
  target_link_libraries(ralrun PRIVATE ral_launcher)
  return()
endif()

# The launcher must fit in 1 MiB, and each of its pages is a fault at every launch. So a release
# compiles the runtime again, for size and as one program.
foreach(component IN LISTS components)
  get_target_property(sources ${component} SOURCES)
  target_sources(ralrun PRIVATE ${sources})
endforeach()
target_include_directories(ralrun PRIVATE
                           $<TARGET_PROPERTY:ral_launcher,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(ralrun PRIVATE RAL_VERSION="${PROJECT_VERSION}")
target_compile_options(ralrun PRIVATE -Os -fno-pie)
target_link_options(ralrun PRIVATE -Os -no-pie)
# These go through every path and variable, and for size each step along a string is a call.
get_target_property(hot ralrun SOURCES)
list(FILTER hot INCLUDE REGEX
     "/(path|resolver|name_pattern|credentials|settings_text|held_names|loose_spelling)\\.cpp$")
set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # For size alone GCC picks the string instructions, which are slow on short strings.
  target_compile_options(ralrun PRIVATE -mstringop-strategy=libcall)
endif()
target_compile_options(ralrun PRIVATE -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables)
set_target_properties(ralrun PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
ral_precompile(ralrun)

if(RALC_STATIC)
  # Apart from the rest, since link-time optimisation would drop what only glibc refers to.
  add_library(ral_libc_stand_ins OBJECT libc_stand_ins.cpp)
  ral_warnings(ral_libc_stand_ins)
  target_compile_options(ral_libc_stand_ins PRIVATE -fno-lto)
  target_link_libraries(ralrun PRIVATE ral_libc_stand_ins)

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS libc_stand_ins.cpp)
  file(READ libc_stand_ins.cpp text)
  string(REGEX MATCHALL "__wrap_[a-z_][A-Za-z_]*" wraps "${text}")
  list(TRANSFORM wraps REPLACE "^__wrap_(.+)" "LINKER:--wrap=\\1")
  target_link_options(ralrun PRIVATE ${wraps})
endif()
