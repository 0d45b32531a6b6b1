isolume_part(cross FOLDERS . LIBRARIES spirv-cross-c header::spirv)
