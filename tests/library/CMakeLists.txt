if(NOT TARGET ralrun_library)
  return()
endif()

add_executable(run_each ${PROJECT_SOURCE_DIR}/examples/embedding/run_each.c)
set_target_properties(run_each PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(run_each PRIVATE ralc::libralrun)
ral_warnings(run_each)

ral_python_tests(library)
