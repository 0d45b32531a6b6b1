find_package(Vulkan REQUIRED)
isolume_tests(faults FOLDERS . LIBRARIES Vulkan::Vulkan)
