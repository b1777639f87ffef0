import { problem, type ToolRecords } from './rule';
import { installVulkanDriver, otherVersion } from './shared';

const smallerTiles =
  'In ncnn or Upscayl, use a smaller tile size (-t, or Custom Tile Size), and check that the GPU id is that of the ' +
  'discrete GPU.';

export const ncnn: ToolRecords = {
  title: 'ncnn and Upscayl',
  recognisedBy: /ncnn|upscayl|esrgan|waifu2x|\bvk(?:AllocateMemory|QueueSubmit|WaitForFences) failed -\d/i,
  advice: { VK_ERROR_DEVICE_LOST: smallerTiles, 'out-of-memory': smallerTiles },
  workaround: otherVersion,
  rules: [
    {
      id: 'ncnn/invalid-device',
      keywords: ['invalid gpu device', 'Vulkan compatible GPU'],
      pattern: /invalid gpu device(?! \w)|make sure you have a Vulkan[ -]compatible GPU/i,
      result: problem('no-device', 'Vulkan offers no GPU, or not the one that was asked for', {
        rank: 'report',
        explains: ['VK_ERROR_OUT_OF_HOST_MEMORY', 'VK_ERROR_INITIALIZATION_FAILED', 'VK_ERROR_INCOMPATIBLE_DRIVER'],
      }),
      advice: `Clear a GPU id that was set. ${installVulkanDriver} An old or virtual GPU may have no Vulkan at all.`,
      source: 'xinntao/Real-ESRGAN#76',
      matches: ['Error: Invalid GPU Device'],
      ignores: ['invalid gpu device name in the settings'],
    },
    {
      id: 'ncnn/device-unusable',
      keywords: ['for NCNN upscaling to'],
      pattern: /restart \w+ in order for NCNN upscaling to start working again/,
      result: problem('internal', "ncnn's Vulkan device failed, and cannot be used again", {
        rank: 'report',
        fatal: true,
      }),
      advice: `Restart the program. ${smallerTiles}`,
      source: 'chaiNNer-org/chaiNNer#1474',
      matches: ['You may need to restart chaiNNer in order for NCNN upscaling to start working again.'],
      ignores: ['Waiting for NCNN upscaling to start'],
    },
  ],
};
