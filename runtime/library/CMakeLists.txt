ral_component(ral_embedding runtime/library PUBLIC ral_launcher ${CMAKE_DL_LIBS})

add_library(ralrun_library SHARED $<TARGET_OBJECTS:ral_embedding>)
set_target_properties(ralrun_library PROPERTIES OUTPUT_NAME ralrun LINKER_LANGUAGE CXX
                      VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(ralrun_library PRIVATE ral_embedding)
target_link_options(ralrun_library PRIVATE -Wl,--gc-sections -Wl,--exclude-libs,ALL)
