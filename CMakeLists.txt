cmake_minimum_required(VERSION 3.25)
project(ralc VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Ahead-of-time compiler and launcher for sandbox policies")

option(RALC_COMPILER "Build ralc; without it only a C++ compiler is needed" ON)
option(RALC_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RALC_WERROR "Treat warnings as errors" OFF)
option(RALC_STATIC "Link the programs statically, which halves their start-up time" ON)

# A compiler cache does better without precompiled headers.
include(CMakeDependentOption)
cmake_dependent_option(RALC_PRECOMPILE "Precompile the common headers" ON
                       "NOT CMAKE_CXX_COMPILER_LAUNCHER" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}") # Smaller, as fast.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Component.cmake)
if(RALC_COMPILER)
  include(cmake/Dependencies.cmake)
endif()

add_subdirectory(ir)
add_subdirectory(lowering)
add_subdirectory(runtime)
add_subdirectory(tools/ralrun)
add_subdirectory(tools/self_test)
if(UNIX)
  add_subdirectory(tools/gateway)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(tools/keeper)
endif()

if(RALC_COMPILER)
  add_subdirectory(grammar)
  add_subdirectory(frontend)
  add_subdirectory(tools/ralc)
  if(RALC_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

include(cmake/Install.cmake)
