ral_static_helper(ral_probe probe.cpp)
ral_static_helper(ral_exit_zero exit_zero.cpp)
target_link_options(ral_exit_zero PRIVATE -nostartfiles -Wl,--entry=exitZero)
