ral_catch_test(ir_tests ral_frontend ral_audit)
