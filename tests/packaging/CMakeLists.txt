ral_python_tests(packaging)
