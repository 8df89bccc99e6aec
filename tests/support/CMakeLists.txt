add_library(ral_test_support STATIC process.cpp scratch_folder.cpp)
target_include_directories(ral_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ral_test_support PUBLIC ral_posix)
ral_warnings(ral_test_support)
