isolume_tests(ssao FOLDERS .)
target_compile_options(test_ssao PRIVATE -O1) # it traces rays
