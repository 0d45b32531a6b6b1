isolume_tests(verify FOLDERS . LIBRARIES header::spirv)
