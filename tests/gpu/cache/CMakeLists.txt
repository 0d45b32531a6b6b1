isolume_tests(shader_cache FOLDERS .)
