#pragma once

#include <cstddef>
#include <cstdint>

#include "function.h"

namespace vendor::vulkan {

inline constexpr int VK_ERROR_EXTENSION_NOT_PRESENT = -7;
inline constexpr int VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO = 1;
inline constexpr uint32_t VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR = 1;
inline constexpr uint32_t VK_MEMORY_HEAP_DEVICE_LOCAL_BIT = 1;

struct VkInstanceCreateInfo {
  int sType;
  const void* pNext;
  uint32_t flags;
  const void* pApplicationInfo;
  uint32_t enabledLayerCount;
  const char* const* ppEnabledLayerNames;
  uint32_t enabledExtensionCount;
  const char* const* ppEnabledExtensionNames;
};

struct VkPhysicalDeviceProperties {
  uint32_t apiVersion;
  uint32_t driverVersion;
  uint32_t vendorID;
  uint32_t deviceID;
  int deviceType;
  char deviceName[256];
  uint8_t pipelineCacheUUID[16];
  uint64_t limits[63];
  uint32_t sparseProperties[5];
};

struct VkMemoryHeap {
  uint64_t size;
  uint32_t flags;
};

struct VkPhysicalDeviceMemoryProperties {
  uint32_t memoryTypeCount;
  uint32_t memoryTypes[32][2];
  uint32_t memoryHeapCount;
  VkMemoryHeap memoryHeaps[16];
};

// The structures are passed as void*, and test/vulkan-probe.test.js checks their layout.
inline constexpr Function<int(const void*, const void*, Handle*)> vkCreateInstance{"vkCreateInstance"};
inline constexpr Function<void(Handle, const void*)> vkDestroyInstance{"vkDestroyInstance"};
inline constexpr Function<int(Handle, uint32_t*, Handle*)> vkEnumeratePhysicalDevices{"vkEnumeratePhysicalDevices"};
inline constexpr Function<void(Handle, void*)> vkGetPhysicalDeviceProperties{"vkGetPhysicalDeviceProperties"};
inline constexpr Function<void(Handle, void*)> vkGetPhysicalDeviceMemoryProperties{
    "vkGetPhysicalDeviceMemoryProperties"};

}  // namespace vendor::vulkan
