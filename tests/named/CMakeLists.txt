if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  ral_python_tests(named)
endif()
