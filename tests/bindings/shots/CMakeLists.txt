isolume_tests(shots FOLDERS .)
