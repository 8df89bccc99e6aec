# conda-forge's compiler, with the oldest C library that the launcher supports: RHEL 9's.
set(CMAKE_C_COMPILER x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER x86_64-conda-linux-gnu-g++)
