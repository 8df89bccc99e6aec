ral_component(ral_launcher runtime/linux PUBLIC ral_posix)
