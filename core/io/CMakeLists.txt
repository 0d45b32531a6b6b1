isolume_part(io FOLDERS .
             LIBRARIES OpenEXR::OpenEXR PkgConfig::spng PkgConfig::stb PkgConfig::libdeflate TBB::tbb
                       header::fast_float)
