// An open Vulkan device, and the objects that live on it.
#pragma once

#include <volk.h>

#include <memory>

#include "core/shader/exactness.h"
#include "gpu/device.h"

namespace isolume::gpu::vulkan {

// Raises a DeviceError that says what was being done.
void check(VkResult result, const char* doing);

struct Context {
  Context(VkPhysicalDevice physical, uint32_t instance_version);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  VkDeviceSize largest_allocation = 0;
  FloatControls float_controls;
  uint32_t queue_family = 0;
  uint32_t timestamp_bits = 0;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  VolkDeviceTable vk{};
};

// Owns a handle, which `Destroy` (a member of VolkDeviceTable) ends, and keeps its device open.
template <class Handle, auto Destroy>
class Owned {
 public:
  explicit Owned(std::shared_ptr<const Context> context) : context_(std::move(context)) {}
  ~Owned() { reset(); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  Handle get() const { return handle_; }
  // Where a vkCreate call puts the new handle.
  Handle* out() {
    reset();
    return &handle_;
  }

 private:
  void reset() {
    if (handle_ != VK_NULL_HANDLE) (context_->vk.*Destroy)(context_->device, handle_, nullptr);
    handle_ = VK_NULL_HANDLE;
  }

  std::shared_ptr<const Context> context_;
  Handle handle_ = VK_NULL_HANDLE;
};

enum class Memory : unsigned char {
  device,    // the device's own
  shared,    // the device's own, and mapped if the host can read it at full speed
  upload,    // mapped
  download,  // mapped, and cached by the host if possible
};

class VulkanBuffer : public Buffer {
 public:
  VulkanBuffer(const std::shared_ptr<const Context>& context, size_t bytes, Memory kind);

  VkBuffer handle() const { return buffer_.get(); }
  size_t bytes() const { return bytes_; }
  std::byte* mapped() const { return mapped_; }  // coherent; null if the host cannot reach it

 private:
  Owned<VkDeviceMemory, &VolkDeviceTable::vkFreeMemory> memory_;
  Owned<VkBuffer, &VolkDeviceTable::vkDestroyBuffer> buffer_;
  size_t bytes_;
  std::byte* mapped_ = nullptr;
};

class VulkanProgram : public Program {
 public:
  VulkanProgram(const std::shared_ptr<const Context>& context, Spirv module, size_t storage_bindings,
                Math math);

  Owned<VkDescriptorSetLayout, &VolkDeviceTable::vkDestroyDescriptorSetLayout> set_layout;
  Owned<VkPipelineLayout, &VolkDeviceTable::vkDestroyPipelineLayout> layout;
  Owned<VkPipeline, &VolkDeviceTable::vkDestroyPipeline> pipeline;
};

}  // namespace isolume::gpu::vulkan
