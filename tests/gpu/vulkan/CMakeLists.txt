isolume_tests(vulkan FOLDERS . LIBRARIES header::spirv)

# The same tests under the validation layers. Any message from them fails the first test; the second
# shows that they are loaded and watch synchronization.
add_test(NAME vulkan_validation COMMAND test_vulkan --gtest_filter=Vulkan.*)
set_tests_properties(vulkan_validation PROPERTIES
  ENVIRONMENT "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"
  FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance)")
add_test(NAME vulkan_validation_can_fail COMMAND test_vulkan --gtest_filter=*MissingBarrier --gtest_also_run_disabled_tests)
get_test_property(vulkan_validation ENVIRONMENT layers)
set_tests_properties(vulkan_validation_can_fail PROPERTIES ENVIRONMENT "${layers}" PASS_REGULAR_EXPRESSION "SYNC-HAZARD")
