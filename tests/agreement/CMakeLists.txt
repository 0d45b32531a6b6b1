isolume_tests(agreement FOLDERS .)
