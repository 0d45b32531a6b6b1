isolume_tests(agreement FOLDERS .)
target_compile_definitions(test_agreement PRIVATE ISOLUME_GOLDEN_FILE="${CMAKE_CURRENT_SOURCE_DIR}/golden.txt")
