find_package(Threads REQUIRED)

ral_component(ral_gateway_protocols runtime/gateway/protocols)
ral_component(ral_gateway runtime/gateway EXCEPT protocols linux macos
              PUBLIC ral_gateway_protocols ral_posix Threads::Threads)
if(APPLE)
  ral_component(ral_gateway_system runtime/gateway/macos PUBLIC ral_gateway)
else()
  ral_component(ral_gateway_system runtime/gateway/linux PUBLIC ral_gateway ral_linux_messages)
endif()
