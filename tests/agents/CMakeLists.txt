# real/ runs the agents themselves, through `tools/dev agents`.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  ral_python_tests(agents)
endif()
