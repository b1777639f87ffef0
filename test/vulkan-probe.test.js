// Vulkan in probe() and the doctor, through the real loader.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { DEVICE_TYPES } = require('../lib/device/vulkan');
const { imitatedDriver } = require('./support/binaries');
const { scratch, sharedLibrary } = require('./support/files');
const { lavapipe, needs, vendor } = require('./support/machine');
const { cli, inChild, NOWHERE, root, run } = require('./support/processes');

const probeWith = (env) =>
  inChild(env, async ({ probe }) => ({
    ...(await probe({ apis: ['vulkan'] })).vulkan,
    loaded: /libvulkan/.test(require('node:fs').readFileSync('/proc/self/maps', 'utf8')),
  }));
const checkWith = (env) => JSON.parse(cli(['doctor', '--json'], env).stdout).checks.find(({ id }) => id === 'vulkan');

/** A Vulkan loader with these devices, given as VkPhysicalDeviceType. */
const loaderThat = (statements, types = [2]) =>
  sharedLibrary(
    join(scratch(), 'libvulkan.so.1'),
    `#include <signal.h>\n#include <string.h>
     static const int types[] = {${types}};
     int vkCreateInstance(const int *info, void *allocator, void **instance) { *instance = instance; ${statements} }
     void vkDestroyInstance(void) {}
     int vkEnumeratePhysicalDevices(void *instance, unsigned *count, const int **devices) {
       *count = ${types.length};
       for (unsigned index = 0; devices && index < *count; index++) devices[index] = types + index;
       return 0;
     }
     void vkGetPhysicalDeviceProperties(int *device, int *out) { out[4] = *device; strcpy((char *)(out + 5), "Imitation"); }
     void vkGetPhysicalDeviceMemoryProperties(void) {}`,
  );

needs('lavapipe')("Mesa's lavapipe is found in a child, and called a software device", () => {
  const env = { VK_ICD_FILENAMES: lavapipe };
  const vulkan = probeWith(env);
  expect(vulkan).toMatchObject({ available: true, softwareOnly: true, mock: false, loaded: false });
  expect(vulkan.devices).toEqual([
    {
      index: 0,
      name: expect.stringMatching(/^llvmpipe \(.*\)$/),
      type: 'cpu',
      apiVersion: expect.stringMatching(/^1\.[3-9]\.\d+$/),
      vendorId: 0x10005,
      totalMemory: expect.any(Number),
    },
  ]);
  expect(vulkan.devices[0].totalMemory).toBeGreaterThan(2 ** 28);
  expect(checkWith(env)).toMatchObject({ status: 'warn', summary: expect.stringMatching(/only in software.*slowly/) });
});

needs('lavapipe', 'no GPU').each([
  ['no-library', () => ({ GPU_ERRORS_VULKAN_LIBRARY: NOWHERE })],
  ['no-platform', () => ({ VK_ICD_FILENAMES: NOWHERE })],
  ['no-device', () => ({ VK_ICD_FILENAMES: lavapipe.replace('lvp', 'radeon') })],
])('%s is an absence, and no failure of the doctor', (reason, env) => {
  expect(probeWith(env())).toMatchObject({ available: false, softwareOnly: false, reason, devices: [] });
  expect(checkWith(env())).toMatchObject({
    status: 'ok',
    summary: expect.stringMatching(/^Vulkan .*fine unless you need it/),
  });
});

needs('compiler')('a GPU beside a software device is not called software', () => {
  const env = { GPU_ERRORS_VULKAN_LIBRARY: loaderThat('return 0;', [2, 4]) };
  expect(probeWith(env)).toMatchObject({ softwareOnly: false, devices: [{ type: 'discrete-gpu' }, { type: 'cpu' }] });
  expect(checkWith(env).status).toBe('ok');
});

needs('compiler')('an old loader that does not know the portability extension is asked without it', () => {
  const GPU_ERRORS_VULKAN_LIBRARY = loaderThat('return info[4] ? -7 : 0;');
  expect(probeWith({ GPU_ERRORS_VULKAN_LIBRARY }).available).toBe(true);
});

needs('compiler')('a driver that crashes fails the doctor, unless CUDA works', () => {
  const env = { GPU_ERRORS_VULKAN_LIBRARY: loaderThat('raise(SIGSEGV); return 0;') };
  expect(probeWith(env).reason).toBe('crashed');
  expect(checkWith(env)).toMatchObject({ status: 'fail', summary: expect.stringContaining('SIGSEGV') });
  expect(checkWith({ ...env, GPU_ERRORS_CUDA_LIBRARY: imitatedDriver() }).status).toBe('warn');
});

needs('hip', 'compiler')("everything in native/abi/vulkan.h is as in Khronos' header", () => {
  const header = readFileSync(join(root, 'native/abi/vulkan.h'), 'utf8');
  const constants = header.match(/(?<=constexpr \w+ )VK_\w+/g);
  const functions = header.match(/(?<=> )vk\w+/g);
  expect(constants.length + functions.length).toBe(header.match(/^inline constexpr/gm).length);
  const layouts = [...header.matchAll(/struct (\w+) \{([^}]+)\}/g)].flatMap(([, name, body]) => [
    `sizeof(ours::${name}) == sizeof(${name})`,
    ...body
      .match(/\w+(?=[[\]\d]*;)(?<!\[\d+)/g)
      .map((field) => `offsetof(ours::${name}, ${field}) == offsetof(${name}, ${field})`),
  ]);
  const assertions = [
    ...layouts,
    ...constants.map((name) => `ours::${name} == ${name}`),
    ...functions.map((name) => `SameAbi<decltype(ours::${name})::Type, decltype(${name})>()`),
    ...DEVICE_TYPES.map((type, index) => `VK_PHYSICAL_DEVICE_TYPE_${type.toUpperCase().replace('-', '_')} == ${index}`),
  ];
  const input = `#include "same_abi.h"\n#include "abi/vulkan.h"\n#include <vulkan/vulkan_core.h>
    namespace ours = vendor::vulkan;
    ${assertions.map((assertion) => `static_assert(${assertion});`).join('\n')}`;
  const includes = [...vendor.includeDirs, 'native', 'test/fixtures/native'].map((folder) => `-I${folder}`);
  expect(layouts.length).toBeGreaterThan(20);
  expect(run('c++', ['-std=c++17', '-fsyntax-only', '-w', ...includes, '-x', 'c++', '-'], { input }).stderr).toBe('');
});
