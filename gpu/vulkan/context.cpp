#include "gpu/vulkan/context.h"

#include <algorithm>
#include <optional>

#include "core/fail.h"

namespace isolume::gpu::vulkan {
namespace {

constexpr uint32_t kGroupInvocations = 256;
constexpr VkMemoryPropertyFlags kMapped =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

bool has_extension(VkPhysicalDevice physical, std::string_view name) {
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, extensions.data());
  return std::ranges::any_of(extensions,
                             [&](const auto& extension) { return name == extension.extensionName; });
}

// The first of `choices` that a memory type allowed by `type_bits` has in full.
std::pair<uint32_t, VkMemoryPropertyFlags> choose_memory(const Context& context, uint32_t type_bits,
                                                         Memory kind) {
  std::vector<VkMemoryPropertyFlags> choices{kMapped};
  if (kind == Memory::download) choices = {kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kMapped};
  if (kind == Memory::device) choices = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  if (kind == Memory::shared) {
    choices = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
               VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  }
  for (const VkMemoryPropertyFlags wanted : choices) {
    for (uint32_t type = 0; type < context.memory.memoryTypeCount; ++type) {
      if ((type_bits >> type & 1U) != 0 &&
          (context.memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
        return {type, wanted};
      }
    }
  }
  fail<DeviceError>("Vulkan: the device has no memory that the host can map");
}

}  // namespace

void check(VkResult result, const char* doing) {
  switch (result) {
    case VK_SUCCESS:
      return;
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      fail<DeviceError>("Vulkan ran out of device memory while {}", doing);
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      fail<DeviceError>("Vulkan ran out of host memory while {}", doing);
    case VK_ERROR_DEVICE_LOST:
      fail<DeviceError>("the Vulkan device was lost while {}", doing);
    default:
      fail<DeviceError>("Vulkan failed with VkResult {} while {}", static_cast<int>(result), doing);
  }
}

Context::Context(VkPhysicalDevice physical, uint32_t instance_version) {
  vkGetPhysicalDeviceProperties(physical, &properties);
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  if (properties.apiVersion < VK_API_VERSION_1_1) fail<DeviceError>("it does not offer Vulkan 1.1");
  if (properties.limits.maxComputeWorkGroupInvocations < kGroupInvocations) {
    fail<DeviceError>("its workgroups hold {} invocations, and {} are needed",
                      properties.limits.maxComputeWorkGroupInvocations, kGroupInvocations);
  }

  // The specification requires the portability subset to be enabled wherever it is offered.
  std::vector<const char*> extensions;
  if (has_extension(physical, "VK_KHR_portability_subset")) extensions.push_back("VK_KHR_portability_subset");
  bool has_controls = std::min(instance_version, properties.apiVersion) >= VK_API_VERSION_1_2;
  if (!has_controls && has_extension(physical, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME);
    has_controls = true;
  }
  VkPhysicalDeviceFloatControlsProperties controls{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceMaintenance3Properties allocation{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, has_controls ? &controls : nullptr};
  VkPhysicalDeviceProperties2 extended{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &allocation};
  vkGetPhysicalDeviceProperties2(physical, &extended);
  largest_allocation = allocation.maxMemoryAllocationSize;
  float_controls = {controls.shaderRoundingModeRTEFloat32 == VK_TRUE,
                    controls.shaderSignedZeroInfNanPreserveFloat32 == VK_TRUE};

  uint32_t family_count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &family_count, nullptr);
  std::vector<VkQueueFamilyProperties> families(family_count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &family_count, families.data());
  const auto family = std::ranges::find_if(
      families, [](const auto& one) { return (one.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0; });
  if (family == families.end()) fail<DeviceError>("it has no compute queue");
  queue_family = static_cast<uint32_t>(family - families.begin());
  timestamp_bits = family->timestampValidBits;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateDevice(physical, &info, nullptr, &device), "opening the device");
  volkLoadDeviceTable(&vk, device);
  vk.vkGetDeviceQueue(device, queue_family, 0, &queue);
}

Context::~Context() { vk.vkDestroyDevice(device, nullptr); }

VulkanBuffer::VulkanBuffer(const std::shared_ptr<const Context>& context, size_t bytes, Memory kind)
    : memory_(context), buffer_(context), bytes_(bytes) {
  const VolkDeviceTable& vk = context->vk;
  if (bytes > context->largest_allocation) {
    fail<DeviceError>("a buffer of {} MiB is needed; this device allocates at most {} MiB", bytes >> 20U,
                      context->largest_allocation >> 20U);
  }
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = bytes,
                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  check(vk.vkCreateBuffer(context->device, &info, nullptr, buffer_.out()), "creating a buffer");
  VkMemoryRequirements needs;
  vk.vkGetBufferMemoryRequirements(context->device, handle(), &needs);
  const auto [type, flags] = choose_memory(*context, needs.memoryTypeBits, kind);
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
  check(vk.vkAllocateMemory(context->device, &allocation, nullptr, memory_.out()), "allocating a buffer");
  check(vk.vkBindBufferMemory(context->device, handle(), memory_.get(), 0), "binding a buffer");
  if ((flags & kMapped) != kMapped) return;
  void* address = nullptr;
  check(vk.vkMapMemory(context->device, memory_.get(), 0, VK_WHOLE_SIZE, 0, &address), "mapping a buffer");
  mapped_ = static_cast<std::byte*>(address);
}

VulkanProgram::VulkanProgram(const std::shared_ptr<const Context>& context, Spirv module,
                             size_t storage_bindings, Math math)
    : set_layout(context), layout(context), pipeline(context) {
  const VolkDeviceTable& vk = context->vk;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (uint32_t binding = 0; binding <= storage_bindings; ++binding) {
    bindings.push_back({binding,
                        binding == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                        1, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = static_cast<uint32_t>(bindings.size()),
                                                 .pBindings = bindings.data()};
  check(vk.vkCreateDescriptorSetLayout(context->device, &set_info, nullptr, set_layout.out()),
        "laying out bindings");
  VkDescriptorSetLayout set = set_layout.get();
  const VkPipelineLayoutCreateInfo layout_info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set};
  check(vk.vkCreatePipelineLayout(context->device, &layout_info, nullptr, layout.out()),
        "laying out a pipeline");

  if (math == Math::exact) request_float_controls(module, context->float_controls);
  Owned<VkShaderModule, &VolkDeviceTable::vkDestroyShaderModule> shader(context);
  const VkShaderModuleCreateInfo shader_info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = 4 * module.size(),
                                             .pCode = module.data()};
  check(vk.vkCreateShaderModule(context->device, &shader_info, nullptr, shader.out()), "loading a shader");
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader.get(),
                .pName = "main"},
      .layout = layout.get()};
  check(vk.vkCreateComputePipelines(context->device, VK_NULL_HANDLE, 1, &info, nullptr, pipeline.out()),
        "compiling a shader");
}

}  // namespace isolume::gpu::vulkan
