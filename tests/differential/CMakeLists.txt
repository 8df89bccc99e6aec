ral_catch_test(ral_differential ral_oracle ral_test_support)
set_tests_properties(ral_differential PROPERTIES LABELS kernel)
add_subdirectory(programs)
add_dependencies(ral_differential ralc ralrun ral_probe ral_exit_zero)
target_compile_definitions(ral_differential PRIVATE
  RAL_RALC="$<TARGET_FILE:ralc>" RAL_RALRUN="$<TARGET_FILE:ralrun>"
  RAL_PROBE="$<TARGET_FILE:ral_probe>" RAL_EXIT_ZERO="$<TARGET_FILE:ral_exit_zero>")
