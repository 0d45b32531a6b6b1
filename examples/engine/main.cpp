// An engine's frame loop with isolume as its post chain, and two frames in flight. It compares each frame
// with the CPU reference. Usage: engine [part of a device's name]
#include <isolume/isolume.h>
#include <isolume/vulkan/engine.h>

#include <cstdio>

#include "renderer.h"

namespace il = isolume;

int main(int argc, char** argv) try {
  constexpr int kWidth = 320, kHeight = 180, kInFlight = 2, kFrames = 6;
  Renderer renderer(argc > 1 ? argv[1] : "");
  const Renderer::Image hdr = renderer.make_image(VK_FORMAT_R32G32B32A32_SFLOAT, kWidth, kHeight);
  const Renderer::Image screen = renderer.make_image(VK_FORMAT_R8G8B8A8_UNORM, kWidth, kHeight);
  const il::Image demo = il::demo_frame(kWidth, kHeight).color, scene({kWidth, kHeight, 4});
  for (int i = 0; i < 4 * kWidth * kHeight; ++i)
    scene.row<float>(0)[i] = i % 4 == 3 ? 1 : demo.row<float>(0)[i / 4 * 3 + i % 4];
  const Renderer::Buffer scene_pixels = renderer.make_buffer(scene.shape().bytes(), scene.row(0));

  il::VulkanEngine post({.instance = renderer.instance,
                         .physical_device = renderer.physical_device,
                         .device = renderer.device,
                         .queue_family = renderer.queue_family,
                         .queue = renderer.queue,
                         .get_instance_proc_addr = vkGetInstanceProcAddr});
  const il::Pipeline chain{il::Exposure{.mode = "auto"}, il::Bloom{}, il::Tonemap{}, il::Encode{}};

  struct InFlight {
    Renderer::Commands commands;
    Renderer::Buffer screenshot;
    il::RecordedFrame recorded;
  };
  std::vector<InFlight> slots;
  while (slots.size() < kInFlight)
    slots.push_back({renderer.make_commands(), renderer.make_buffer(size_t{4} * kWidth * kHeight), {}});

  size_t differing = 0;
  for (uint32_t index = 0; index < kFrames + kInFlight; ++index) {
    InFlight& slot = slots[index % kInFlight];
    if (index >= kInFlight) {
      renderer.wait(slot.commands);
      il::Frame on_host(scene);
      on_host.index = index - kInFlight;
      const il::Image expected = chain.run(on_host, {.backend = "cpu"}).image;
      differing += il::compare_bits(expected, il::Image(expected.shape(), slot.screenshot.mapped)).differing;
    }
    if (index >= kFrames) continue;

    VkCommandBuffer commands = renderer.begin(slot.commands);
    renderer.fill(commands, hdr, scene_pixels, VK_IMAGE_LAYOUT_GENERAL);  // your scene passes go here
    // The slot's fence has been waited for, so its last RecordedFrame may go.
    slot.recorded =
        post.record(commands, chain,
                    {.width = kWidth, .height = kHeight, .color = {hdr.format, hdr.handle}, .index = index},
                    {screen.format, screen.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL});
    renderer.read(commands, screen, slot.screenshot);  // or present it
    renderer.submit(slot.commands);
  }
  std::printf("%d frames on %s: %zu pixels differ from the CPU reference\n", kFrames, renderer.name.c_str(),
              differing);
  return differing == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "engine: %s\n", error.what());
  return 1;
}
