# The compiler's libraries. Static archives come first: a shared libLLVM alone takes longer to load
# than a whole launch.
if(RALC_STATIC)
  list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()

find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
add_library(ral_utf8proc INTERFACE)
target_include_directories(ral_utf8proc SYSTEM INTERFACE ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(ral_utf8proc INTERFACE ${UTF8PROC_LIBRARY})

if(LINUX) # `ralc draft diff` compresses binary files, as Git does.
  find_library(ZLIB_LIBRARY z REQUIRED)
endif()

# LLVM's own CMake package would bring in shared zlib, zstd and Z3, none of which is used here.
find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --prefix OUTPUT_VARIABLE llvm_prefix
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_library(LLVM_SUPPORT_LIBRARY LLVMSupport HINTS ${llvm_prefix}/lib REQUIRED)
find_library(LLVM_DEMANGLE_LIBRARY LLVMDemangle HINTS ${llvm_prefix}/lib REQUIRED)
add_library(ral_llvm INTERFACE)
target_include_directories(ral_llvm SYSTEM INTERFACE ${llvm_prefix}/include)
target_link_libraries(ral_llvm INTERFACE ${LLVM_SUPPORT_LIBRARY} ${LLVM_DEMANGLE_LIBRARY})
