# Not labelled `compiler`: the sanitizers cannot start under a cap on address space.
ral_python_tests(limits)
