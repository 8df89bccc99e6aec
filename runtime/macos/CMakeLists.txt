ral_component(ral_launcher runtime/macos PUBLIC ral_posix ral_options ral_plan_macos)
