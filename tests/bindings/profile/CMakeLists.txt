isolume_tests(profile FOLDERS .)
