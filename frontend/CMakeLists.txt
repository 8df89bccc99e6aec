ral_component(ral_frontend frontend PUBLIC ral_ir)
