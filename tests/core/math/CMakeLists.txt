isolume_tests(math FOLDERS .)
# The formulas are headers, so here the work is in the tests themselves.
target_compile_options(test_math PRIVATE -O2)
