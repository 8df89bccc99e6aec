ral_component(ral_keeper runtime/keeper PUBLIC ral_embedding)
