ral_component(ral_launcher runtime/linux PUBLIC ral_posix ral_options ral_plan_linux)
