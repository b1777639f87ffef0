import { withCause } from '../errors/gpu-error';
import { errorsOf, withLibrary } from './access';
import { because } from './reason';

/** The kind of a Vulkan device. `cpu` is a software one, such as Mesa's llvmpipe or SwiftShader. */
export type VulkanDeviceType = 'other' | 'integrated-gpu' | 'discrete-gpu' | 'virtual-gpu' | 'cpu';

/** A device, as its Vulkan driver describes it. */
export interface VulkanDevice {
  index: number;
  name: string;
  type: VulkanDeviceType;
  /** Such as `'1.3.230'`. */
  apiVersion: string;
  /** The PCI id of its maker, such as 0x10de for NVIDIA. */
  vendorId: number;
  /** The largest of its own memory heaps, in bytes. */
  totalMemory: number;
}

/** In the order of VkPhysicalDeviceType. */
export const DEVICE_TYPES: readonly VulkanDeviceType[] = [
  'other',
  'integrated-gpu',
  'discrete-gpu',
  'virtual-gpu',
  'cpu',
];

export const INSTALL_VULKAN_DRIVER =
  "Install the GPU's Vulkan driver, and unset a stale VK_ICD_FILENAMES or VK_DRIVER_FILES. On Linux, AMD and Intel " +
  'need mesa-vulkan-drivers and access to /dev/dri, and an NVIDIA container needs graphics among NVIDIA_DRIVER_CAPABILITIES.';

/** The devices, where there is at least one. */
export function requireDevices(): VulkanDevice[] {
  const found = withLibrary('vulkan', ({ addon, handle }) => addon.vulkan.devices(handle));
  if (found.length === 0)
    throw because('no-device', withCause(errorsOf('vulkan').deviceNotFound(0, 0), undefined, INSTALL_VULKAN_DRIVER));
  return found.map(({ name, type, apiVersion, vendorId, totalMemory }, index) => ({
    index,
    name,
    type: DEVICE_TYPES[type] ?? 'other',
    apiVersion: [(apiVersion >>> 22) & 0x7f, (apiVersion >>> 12) & 0x3ff, apiVersion & 0xfff].join('.'),
    vendorId,
    totalMemory,
  }));
}
