// Right and wrong calls of the CUDA driver. None uses a freed handle, on which a real driver may crash.
const koffi = require('koffi');
const { bind, notebook } = require('./calls');

const SIGNATURES = `
  int cuGetErrorName(int, _Out_ const char **)
  int cuInit(uint)
  int cuDriverGetVersion(_Out_ int *)
  int cuDeviceGetCount(_Out_ int *)
  int cuDeviceGet(_Out_ int *, int)
  int cuDeviceGetAttribute(_Out_ int *, int, int)
  int cuCtxCreate_v2(_Out_ void **, uint, int)
  int cuCtxDestroy_v2(void *)
  int cuCtxSynchronize()
  int cuCtxSetCurrent(void *)
  int cuDevicePrimaryCtxRetain(_Out_ void **, int)
  int cuDevicePrimaryCtxReset_v2(int)
  int cuDevicePrimaryCtxRelease_v2(int)
  int cuMemAllocHost_v2(_Out_ uint64 *, size_t)
  int cuMemFreeHost(uint64)
  int cuGetProcAddress_v2(str, _Out_ void **, int, uint64, _Out_ int *)
  int cuMemAlloc_v2(_Out_ uint64 *, size_t)
  int cuMemFree_v2(uint64)
  int cuMemcpyHtoD_v2(uint64, void *, size_t)
  int cuMemcpyDtoH_v2(void *, uint64, size_t)
  int cuModuleLoadData(_Out_ void **, str)
  int cuModuleGetFunction(_Out_ void **, void *, str)
  int cuModuleUnload(void *)
  int cuLaunchKernel(void *, uint, uint, uint, uint, uint, uint, uint, void *, void **, void *)
  int cuStreamCreate(_Out_ void **, uint)
  int cuStreamSynchronize(void *)
  int cuStreamDestroy_v2(void *)
  int cuEventCreate(_Out_ void **, uint)
  int cuEventRecord(void *, void *)
  int cuEventElapsedTime(_Out_ float *, void *, void *)
  int cuEventSynchronize(void *)
  int cuEventDestroy_v2(void *)`;

module.exports = (path, { ptx, brokenPtx }) => {
  const cu = bind(path, SIGNATURES);
  const { rows, note } = notebook();
  const [context, memory, loaded, kernel, stream, event] = [[null], [0], [null], [null], [null], [null]];

  note('a name before init', 0, cu.cuGetErrorName(700, [null]));
  note('the name of an unknown code', 1, cu.cuGetErrorName(12345, [null]));
  note('the version before init', 0, cu.cuDriverGetVersion([0]));
  note('the version into null', 1, cu.cuDriverGetVersion(null));
  const lookUp = (name, version) => {
    const outcome = [-1];
    return cu.cuGetProcAddress(name, [null], version, 0, outcome) || outcome[0];
  };
  note('a function by name', 0, lookUp('cuMemAlloc', 12000));
  note('a function by its symbol', 1, lookUp('cuMemAlloc_v2', 12000));
  note('a function that is newer than the version', 2, lookUp('cuLogsCurrent', 12000));
  note('a count before init', 3, cu.cuDeviceGetCount([0]));
  note('an allocation before init', 3, cu.cuMemAlloc([0], 16));
  note('an attribute into null before init', 1, cu.cuDeviceGetAttribute(null, 1, 0));
  note('a stream into null before init', 1, cu.cuStreamCreate(null, 0));
  note('a null event before init', 400, cu.cuEventSynchronize(null));
  note('init with flags', 1, cu.cuInit(1));
  note('init', 0, cu.cuInit(0));
  note('init again', 0, cu.cuInit(0));
  note('a count', 0, cu.cuDeviceGetCount([0]));
  note('a device past the last', 101, cu.cuDeviceGet([0], 999));
  note('an unknown attribute', 1, cu.cuDeviceGetAttribute([0], 9999, 0));
  note('the attribute after the last', 1, cu.cuDeviceGetAttribute([0], 149, 0));
  const isSet = (attribute, value = [0]) => cu.cuDeviceGetAttribute(value, attribute, 0) === 0 && value[0] > 0;
  note(
    'the limits of a multiprocessor are set',
    true,
    [39, 81, 82, 97, 106].every((attribute) => isSet(attribute)),
  );
  note('an allocation without a context', 201, cu.cuMemAlloc([0], 16));
  note('a wait without a context', 201, cu.cuCtxSynchronize());
  note('a context', 0, cu.cuCtxCreate(context, 0, 0));

  const [sent, received] = [Buffer.from('sixteen bytes ok'), Buffer.alloc(16)];
  note('an allocation of nothing', 1, cu.cuMemAlloc([0], 0));
  note('an impossible allocation', 2, cu.cuMemAlloc([0], 2 ** 45));
  note('an allocation', 0, cu.cuMemAlloc(memory, 16));
  note('a copy in', 0, cu.cuMemcpyHtoD(memory[0], sent, 16));
  note('a copy out', 0, cu.cuMemcpyDtoH(received, memory[0], 16));
  note('the copy holds what was sent', true, received.equals(sent));
  note('a copy past the end', 1, cu.cuMemcpyHtoD(memory[0], Buffer.alloc(2 ** 22), 2 ** 22));

  const pinned = [0];
  note('pinned memory of no size', 0, cu.cuMemAllocHost([0], 0));
  note('pinned memory', 0, cu.cuMemAllocHost(pinned, 2 ** 21 + 1));
  note('it starts on a page', 0, Number(pinned[0]) % 4096);
  note('freeing it', 0, cu.cuMemFreeHost(pinned[0]));

  note('broken PTX', 218, cu.cuModuleLoadData([null], brokenPtx));
  note('PTX', 0, cu.cuModuleLoadData(loaded, ptx));
  note('an unknown kernel', 500, cu.cuModuleGetFunction([null], loaded[0], 'absent'));
  note('a kernel', 0, cu.cuModuleGetFunction(kernel, loaded[0], 'smoke'));
  const zeros = [koffi.alloc('uint64', 1), koffi.alloc('uint64', 1)];
  for (const param of zeros) koffi.encode(param, 'uint64', 0);
  const launch = (grid, block) => cu.cuLaunchKernel(kernel[0], ...grid, ...block, 0, null, zeros, null);
  note('a launch', 0, launch([1, 1, 1], [1024, 1, 1]));
  note('a launch of no blocks', 1, launch([0, 1, 1], [1, 1, 1]));
  note('a launch of too many threads', 1, launch([1, 1, 1], [64, 32, 1]));
  note('a launch of too tall a grid', 1, launch([1, 65536, 1], [1, 1, 1]));

  note('a stream', 0, cu.cuStreamCreate(stream, 0));
  note('an event', 0, cu.cuEventCreate(event, 0));
  // Where it could not make a stream, the real driver leaves -1 in its place.
  if (!context[0]) [stream[0], event[0]] = [null, null];
  note('the time of an event never recorded', 400, cu.cuEventElapsedTime([0], event[0], event[0]));
  note('a record', 0, cu.cuEventRecord(event[0], stream[0]));
  note('a wait', 0, cu.cuStreamSynchronize(stream[0]));
  note('destroying the event', 0, cu.cuEventDestroy(event[0]));
  note('destroying the stream', 0, cu.cuStreamDestroy(stream[0]));
  note('an unload', 0, cu.cuModuleUnload(loaded[0]));
  cu.cuCtxSetCurrent(null);
  note('a free without a current context', 0, cu.cuMemFree(memory[0]));
  cu.cuCtxSetCurrent(context[0]);
  note('a second free', 1, cu.cuMemFree(memory[0]));
  note('destroying the context', 0, cu.cuCtxDestroy(context[0]));

  const [primary, again] = [[null], [null]];
  note('the primary context', 0, cu.cuDevicePrimaryCtxRetain(primary, 0));
  cu.cuCtxSetCurrent(primary[0]);
  note('resetting it', 0, cu.cuDevicePrimaryCtxReset(0));
  note('work after the reset', 709, cu.cuMemAlloc([0], 16));
  note('retaining it again', 0, cu.cuDevicePrimaryCtxRetain(again, 0));
  note('it has the same handle', true, koffi.address(again[0]) === koffi.address(primary[0]));
  note('work after that', 0, cu.cuMemAlloc([0], 16));
  note('releasing it', 0, cu.cuDevicePrimaryCtxRelease(0));
  return rows;
};
