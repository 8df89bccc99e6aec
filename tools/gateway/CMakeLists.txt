add_executable(ralrun-gateway main.cpp)
ral_warnings(ralrun-gateway)
target_link_libraries(ralrun-gateway PRIVATE ral_gateway_system)
add_dependencies(ralrun ralrun-gateway) # which it runs

# The C library is the host's, for the sake of its resolver.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND RALC_STATIC)
  target_link_options(ralrun-gateway PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
