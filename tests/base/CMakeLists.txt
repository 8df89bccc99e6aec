ral_catch_test(ral_base_tests ral_ir)
