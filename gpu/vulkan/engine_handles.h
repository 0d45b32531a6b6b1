// What an engine hands in: its device, and its images and buffers.
#pragma once

#include <vulkan/vulkan_core.h>

namespace isolume {

// Vulkan 1.1 or later. No feature or extension has to be enabled.
struct EngineDevice {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  uint32_t queue_family = 0;  // with compute; also with graphics, if depth is in a depth image
  VkQueue queue = VK_NULL_HANDLE;
  uint32_t api_version = VK_API_VERSION_1_1;                   // the instance's VkApplicationInfo::apiVersion
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;  // the system loader's if not set
};

// Pixels in either an image or a buffer, top row first.
struct EngineImage {
  VkFormat format = VK_FORMAT_UNDEFINED;

  // Level 0 and layer 0 of a 2D image with one sample, and TRANSFER_SRC usage, or TRANSFER_DST for the
  // output.
  VkImage image = VK_NULL_HANDLE;
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;  // an input is in it; inputs and the output are left in it

  // With STORAGE_BUFFER usage, and no gaps between rows. Shaders use it in place.
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;  // a multiple of minStorageBufferOffsetAlignment

  explicit operator bool() const { return image != VK_NULL_HANDLE || buffer != VK_NULL_HANDLE; }
};

}  // namespace isolume
