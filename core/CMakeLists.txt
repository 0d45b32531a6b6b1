isolume_part(core FOLDERS . color settings graph LIBRARIES header::fast_float)
add_subdirectory(io)
