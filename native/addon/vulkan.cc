#include "../abi/vulkan.h"

#include <iterator>
#include <memory>
#include <vector>

#include "addon.h"
#include "caller.h"

namespace addon {
namespace {

using namespace vendor::vulkan;
using vendor::Handle;

constexpr const char* kId = "vulkan";

// The loader hides a driver that is not fully conformant, such as MoltenVK, unless it is asked for them too.
Handle CreateInstance(const Caller& call) {
  const char* portability = "VK_KHR_portability_enumeration";
  VkInstanceCreateInfo plain{};
  plain.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  VkInstanceCreateInfo portable = plain;
  portable.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  portable.enabledExtensionCount = 1;
  portable.ppEnabledExtensionNames = &portability;

  Handle instance = nullptr;
  const auto create = call.Resolve(vkCreateInstance);
  int code = create(&portable, nullptr, &instance);
  if (code == VK_ERROR_EXTENSION_NOT_PRESENT) code = create(&plain, nullptr, &instance);
  call.Check({kId, code, vkCreateInstance.name});
  return instance;
}

Napi::Object Describe(const Caller& call, Handle device) {
  VkPhysicalDeviceProperties properties{};
  call.Resolve(vkGetPhysicalDeviceProperties)(device, &properties);
  properties.deviceName[sizeof properties.deviceName - 1] = 0;
  VkPhysicalDeviceMemoryProperties memory{};
  call.Resolve(vkGetPhysicalDeviceMemoryProperties)(device, &memory);
  uint64_t largest_heap = 0;
  for (size_t index = 0; index < memory.memoryHeapCount && index < std::size(memory.memoryHeaps); index++) {
    const VkMemoryHeap& heap = memory.memoryHeaps[index];
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0 && heap.size > largest_heap) largest_heap = heap.size;
  }

  Napi::Object result = Napi::Object::New(call.Env());
  result.Set("name", static_cast<const char*>(properties.deviceName));
  result.Set("type", properties.deviceType);
  result.Set("apiVersion", properties.apiVersion);
  result.Set("vendorId", properties.vendorID);
  result.Set("totalMemory", static_cast<double>(largest_heap));
  return result;
}

Napi::Value Devices(const Napi::CallbackInfo& info) {
  const Caller call(kId, info);
  const auto destroy = [function = call.Resolve(vkDestroyInstance)](Handle handle) { function(handle, nullptr); };
  const std::unique_ptr<void, decltype(destroy)> instance(CreateInstance(call), destroy);

  uint32_t count = 0;
  call(vkEnumeratePhysicalDevices, instance.get(), &count, nullptr);
  std::vector<Handle> handles(count);
  if (count > 0) call(vkEnumeratePhysicalDevices, instance.get(), &count, handles.data());
  Napi::Array devices = Napi::Array::New(info.Env());
  for (uint32_t index = 0; index < count && index < handles.size(); index++) {
    devices.Set(index, Describe(call, handles[index]));
  }
  return devices;
}

}  // namespace

Napi::Object VulkanExports(Napi::Env env) {
  Napi::Object exports = Napi::Object::New(env);
  exports["devices"] = Napi::Function::New<Devices>(env);
  return exports;
}

}  // namespace addon
