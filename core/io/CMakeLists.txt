isolume_part(io FOLDERS .
             LIBRARIES OpenEXR::OpenEXR PkgConfig::spng PkgConfig::stb PkgConfig::libdeflate TBB::tbb
                       ZLIB::ZLIB header::fast_float)
# At -O2, GCC leaves the PNG filters scalar.
target_compile_options(isolume_io PRIVATE $<$<CONFIG:Release>:-O3>)
