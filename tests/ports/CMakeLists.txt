ral_catch_test(ports_tests ral_frontend ral_options ral_lowering_linux ral_lowering_macos
               ral_lowering_windows)
ral_python_tests(ports)

add_executable(ace_walk ace_walk/main.cpp)
set_target_properties(ace_walk PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(ace_walk PRIVATE ral_lowering_windows)
ral_warnings(ace_walk)
