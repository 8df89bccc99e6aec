# zig brings the C and C++ libraries' headers and a Mach-O linker, so no Apple SDK is needed.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
find_program(ZIG zig REQUIRED)
set(CMAKE_C_COMPILER ${ZIG} cc -target aarch64-macos)
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target aarch64-macos)
set(CMAKE_AR ${ZIG} CACHE FILEPATH "Archiver")
set(CMAKE_INSTALL_NAME_TOOL ${ZIG} CACHE FILEPATH "Required by CMake, though nothing here runs it")
foreach(language IN ITEMS C CXX)
  set(CMAKE_${language}_CREATE_STATIC_LIBRARY
      "<CMAKE_AR> ar --format=darwin rcs <TARGET> <OBJECTS>")
endforeach()
