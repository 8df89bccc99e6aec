ral_python_tests(import)
