isolume_tests(core FOLDERS graph exactness settings LIBRARIES header::spirv)
