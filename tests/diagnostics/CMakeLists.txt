ral_python_tests(compiler)
