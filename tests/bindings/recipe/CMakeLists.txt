isolume_tests(recipe FOLDERS .)
