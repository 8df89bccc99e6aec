if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# Static, so that it runs where a policy allows nothing else.
file(GLOB sources CONFIGURE_DEPENDS probe/*.cpp)
add_executable(probe ${sources})
set_target_properties(probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_include_directories(probe PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(probe PRIVATE -fno-sanitize=all)
target_link_options(probe PRIVATE -static -pthread -fno-sanitize=all)
ral_warnings(probe)

ral_python_tests(kernel)
