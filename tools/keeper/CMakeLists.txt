add_executable(ralrun-keeper main.cpp)
ral_warnings(ralrun-keeper)
target_link_libraries(ralrun-keeper PRIVATE ral_keeper)
add_dependencies(ralrun ralrun-keeper) # which it runs

if(RALC_STATIC)
  target_link_options(ralrun-keeper PRIVATE -static LINKER:--gc-sections)
endif()
