import { codesOf } from '../../status/codes';
import { nothing, problem, status, type ToolRecords } from './rule';
import { installVulkanDriver, turnGpuOff, updateDriver } from './shared';

export const vulkan: ToolRecords = {
  title: "Vulkan's loader and bindings",
  workaround: turnGpuOff,
  rules: [
    {
      id: 'vulkan/skipped-driver',
      keywords: ['Skipping this driver', 'Skipping ICD'],
      // The loader tries each installed driver, and most machines have some for GPUs that they lack.
      pattern:
        /vkCreateInstance in ICD .{0,300}Skipping this driver|Failed to CreateInstance in ICD \d+\. +Skipping ICD/,
      result: nothing,
      source: 'KhronosGroup/Vulkan-Loader#1937',
      matches: [
        'Received return code -9 from call to vkCreateInstance in ICD /usr/lib/libvulkan_dzn.so. Skipping this driver.',
      ],
      ignores: ['vkCreateInstance failed -9'],
    },
    {
      id: 'vulkan/exception-class',
      keywords: Object.keys(codesOf('vulkan')).flatMap((name) =>
        name.startsWith('VK_ERROR') ? `vk${name.slice(8, 14)}` : [],
      ),
      pattern: /\bvk::(?<status>[A-Z][A-Za-z]{4,40})Error\b/,
      result: status('vulkan'),
      source: 'ggml-org/llama.cpp#17334',
      matches: ["terminate called after throwing an instance of 'vk::DeviceLostError'"],
      ignores: ['catch (vk::SystemError& error)'],
    },
    {
      id: 'vulkan/result-name',
      keywords: [
        'ErrorDeviceLost',
        'ErrorInitializationFailed',
        'ErrorOutOf',
        'ErrorIncompatibleDriver',
        'ErrorExtensionNotPresent',
        'ErrorFeatureNotPresent',
        'ErrorLayerNotPresent',
      ],
      // Vulkan-Hpp, ash and vulkaninfo drop the prefix. Only these names are Vulkan's alone.
      pattern:
        /\b(?:e?Error(?<status>DeviceLost|OutOf(?:Device|Host|Pool)Memory|IncompatibleDriver|(?:Extension|Feature|Layer)NotPresent)|ERROR_(?<status2>DEVICE_LOST|(?:INITIALIZATION_FAILED|OUT_OF_HOST_MEMORY|(?:EXTENSION|FEATURE)_NOT_PRESENT)(?<=[Vv]ulkan.*)|OUT_OF_(?:DEVICE|POOL)_MEMORY|INCOMPATIBLE_DRIVER))\b(?<!(?:case|==) [\w:]+)/,
      result: status('vulkan'),
      source: 'nomic-ai/gpt4all#1690',
      matches: [
        'Error allocating memory ErrorOutOfDeviceMemory',
        'vkCreateInstance failed with ERROR_INCOMPATIBLE_DRIVER',
      ],
      ignores: ['UR_RESULT_ERROR_DEVICE_LOST', 'case vk::Result::eErrorDeviceLost:'],
    },
    {
      id: 'vulkan/device-lost',
      keywords: ['device lost on Vulkan'],
      pattern: /device lost on Vulkan(?<device>\d+)/,
      result: status('vulkan', 'VK_ERROR_DEVICE_LOST'),
      source: 'ggml-org/llama.cpp#27076',
      matches: ['ggml_vulkan: device lost on Vulkan0'],
      ignores: ['device lost on USB0'],
    },
    {
      id: 'vulkan/no-device',
      keywords: [
        'Found no drivers',
        'any valid GPUs',
        'no vulkan device',
        'vk_icdGetInstanceProcAddr',
        'Cannot create Vulkan instance',
        'find a compatible Vulkan',
      ],
      pattern:
        /vkCreateInstance: +Found no drivers|Failed to detect any valid GPUs|no vulkan devices?\b|Could not get 'vkCreateInstance' via 'vk_icdGetInstanceProcAddr'|Cannot create Vulkan instance|Cannot find a compatible Vulkan/i,
      result: problem('no-device', 'Vulkan offers no GPU', { rank: 'report' }),
      advice: `${installVulkanDriver} An old or virtual GPU may have no Vulkan at all.`,
      source: 'parasyte/pixels#36',
      matches: ['setupLoaderTermPhysDevs:  Failed to detect any valid GPUs in the current config'],
      ignores: ['Found 2 Vulkan devices'],
    },
    {
      id: 'vulkan/no-surface',
      keywords: ['supported: VK_KHR_surface'],
      // The loader lists this extension only where a driver offers it.
      pattern: /Extension not supported: VK_KHR_surface\b(?!_)/,
      result: problem('no-device', 'No Vulkan driver that can draw to a window was found', {
        rank: 'cause',
        explains: ['VK_ERROR_EXTENSION_NOT_PRESENT'],
      }),
      advice: installVulkanDriver,
      source: 'Chromium 156',
      matches: ['ERR: vk_renderer.cpp:282 (VerifyExtensionsPresent): Extension not supported: VK_KHR_surface'],
      ignores: ['Extension not supported: VK_KHR_surface_protected_capabilities'],
    },
    {
      id: 'vulkan/software',
      keywords: ['lavapipe is not a conformant', '0 llvmpipe'],
      pattern: /lavapipe is not a conformant vulkan implementation|(?:\[0|ggml_vulkan: 0 =) llvmpipe/,
      result: problem('no-device', "Vulkan's software driver was loaded, which runs on the CPU", { rank: 'warning' }),
      advice: `This is harmless where a real GPU is listed and chosen too. ${installVulkanDriver}`,
      source: 'godotengine/godot#66359',
      matches: ['WARNING: lavapipe is not a conformant vulkan implementation, testing use only.'],
      ignores: ['MESA-INTEL: warning: Haswell Vulkan support is incomplete'],
    },
    {
      id: 'vulkan/over-direct3d',
      keywords: ['dzn is not a conformant'],
      pattern: /dzn is not a conformant Vulkan implementation/,
      result: problem('unsupported', "Vulkan runs over Direct3D here, through Mesa's experimental driver", {
        rank: 'warning',
      }),
      advice:
        'This is how WSL offers Vulkan, and it is slow and may crash. For an NVIDIA GPU, install the CUDA Toolkit in ' +
        'WSL and use a CUDA build.',
      source: 'tobi/qmd#141',
      matches: ['WARNING: dzn is not a conformant Vulkan implementation, testing use only.'],
      ignores: ['dzn is a conformant Vulkan implementation'],
    },
    {
      id: 'vulkan/call-failed',
      keywords: ['Queue', 'Create', 'Allocate', 'Enumerate', 'Wait', 'Map', 'Bind'].map((verb) => `vk${verb}`),
      pattern: /\bvk(?:Queue|Create|Allocate|Enumerate|Wait|Map|Bind)\w+(?:\(\))? failed/,
      result: problem('unknown', 'A Vulkan call failed, and the message lacks its result', {
        rank: 'exit',
        vague: true,
      }),
      advice: `Give the GPU less work and memory at a time, with a smaller input or tile, and choose the discrete GPU. ${updateDriver}`,
      source: 'chaiNNer-org/chaiNNer#1057',
      matches: ['vkQueueSubmit failed'],
      ignores: ['vkQueueSubmit finished'],
    },
  ],
};
