if(WIN32)
  set(system windows)
elseif(APPLE)
  set(system macos)
else()
  set(system linux)
endif()

add_executable(ralrun main_${system}.cpp)
ral_warnings(ralrun)
if(system STREQUAL linux AND RALC_STATIC)
  target_link_options(ralrun PRIVATE -static LINKER:--gc-sections LINKER:-z,noseparate-code)
endif()

if(NOT (system STREQUAL linux AND CMAKE_BUILD_TYPE STREQUAL Release))
  target_link_libraries(ralrun PRIVATE ral_launcher)
  return()
endif()

# The launcher must fit in 1 MiB, two thirds of which glibc takes, and each of its pages is a fault
# at every launch. So a release compiles the runtime again, for size and as one program.
foreach(component IN ITEMS ral_base ral_policy ral_binding ral_plan_linux ral_options ral_posix
                           ral_launcher)
  get_target_property(sources ${component} SOURCES)
  target_sources(ralrun PRIVATE ${sources})
endforeach()
target_include_directories(ralrun PRIVATE
                           $<TARGET_PROPERTY:ral_launcher,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(ralrun PRIVATE RAL_VERSION="${PROJECT_VERSION}")
target_compile_options(ralrun PRIVATE -Os -fno-pie)
target_link_options(ralrun PRIVATE -Os -no-pie)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # For size alone GCC picks the string instructions, which are slow on short strings.
  target_compile_options(ralrun PRIVATE -mstringop-strategy=libcall)
endif()
target_compile_options(ralrun PRIVATE -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables)
set_target_properties(ralrun PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
ral_precompile(ralrun)
