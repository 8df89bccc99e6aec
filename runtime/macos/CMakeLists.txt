ral_component(ral_launcher runtime/macos PUBLIC ral_posix)
