isolume_tests(custom FOLDERS .)
