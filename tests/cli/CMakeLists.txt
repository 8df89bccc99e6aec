ral_python_tests(cli)
