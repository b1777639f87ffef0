// Right and wrong calls of the CUDA runtime, by the symbols that 12 and 13 share.
const koffi = require('koffi');
const { bind, notebook } = require('./calls');

const SIGNATURES = `
  const char *cudaGetErrorName(int)
  const char *cudaGetErrorString(int)
  int cudaGetLastError()
  int cudaPeekAtLastError()
  int cudaRuntimeGetVersion(_Out_ int *)
  int cudaDriverGetVersion(_Out_ int *)
  int cudaGetDeviceCount(_Out_ int *)
  int cudaGetDevice(_Out_ int *)
  int cudaSetDevice(int)
  int cudaDeviceGetAttribute(_Out_ int *, int, int)
  int cudaDeviceSynchronize()
  int cudaDeviceReset()
  int cudaMalloc(_Out_ uint64 *, size_t)
  int cudaFree(uint64)
  int cudaMallocHost(_Out_ uint64 *, size_t)
  int cudaFreeHost(uint64)
  int cudaMemGetInfo(_Out_ size_t *, _Out_ size_t *)
  int cudaMemset(uint64, int, size_t)
  int cudaMemcpy(uint64, uint64, size_t, int)
  int cudaMemcpyAsync(uint64, uint64, size_t, int, uint64)
  int cudaMemcpy2D(uint64, size_t, uint64, size_t, size_t, size_t, int)
  int cudaStreamCreate(_Out_ uint64 *)
  int cudaStreamSynchronize(uint64)
  int cudaStreamDestroy(uint64)
  int cudaStreamBeginCapture(uint64, int)
  int cudaStreamEndCapture(uint64, _Out_ uint64 *)
  int cudaGraphInstantiate(_Out_ uint64 *, uint64, uint64)
  int cudaGraphLaunch(uint64, uint64)
  int cudaEventCreate(_Out_ uint64 *)
  int cudaEventRecord(uint64, uint64)
  int cudaEventElapsedTime(_Out_ float *, uint64, uint64)
  int cudaEventDestroy(uint64)`;

const [TO_DEVICE, TO_HOST] = [1, 2];

module.exports = (path) => {
  const rt = bind(path, SIGNATURES);
  const { rows, note } = notebook();
  const [memory, pinned, stream, event, graph, executable, version] = [[0], [0], [0], [0], [0], [0], [0]];

  note('a name', 'cudaErrorIllegalAddress', rt.cudaGetErrorName(700));
  note('a text', 'out of memory', rt.cudaGetErrorString(2));
  note('the name of an unknown code', 'unrecognized error code', rt.cudaGetErrorName(12345));
  note('the last error before any call', 0, rt.cudaGetLastError());
  note("the runtime's version", 0, rt.cudaRuntimeGetVersion([0]));
  note('that version into null', 1, rt.cudaRuntimeGetVersion(null));
  note("the driver's version", 0, rt.cudaDriverGetVersion(version));
  note('that version is known', true, version[0] > 0);
  note('a look at the last error', 1, rt.cudaPeekAtLastError());
  note('the last error', 1, rt.cudaGetLastError());
  note('the last error again', 0, rt.cudaGetLastError());
  note('a count', 0, rt.cudaGetDeviceCount([0]));
  note('the device', 0, rt.cudaGetDevice([0]));
  note('a device past the last', 101, rt.cudaSetDevice(999));
  note('the first device', 0, rt.cudaSetDevice(0));
  note('an attribute', 0, rt.cudaDeviceGetAttribute([0], 16, 0));
  note('the free memory', 0, rt.cudaMemGetInfo([0], [0]));

  note('an allocation of nothing', 0, rt.cudaMalloc([0], 0));
  note('an allocation into null', 1, rt.cudaMalloc(null, 16));
  note('an impossible allocation', 2, rt.cudaMalloc([0], 2 ** 45));
  note('an allocation', 0, rt.cudaMalloc(memory, 16));
  note('pinned memory', 0, rt.cudaMallocHost(pinned, 16));
  const host = koffi.alloc('uint8', 16);
  const [at, read] = [koffi.address(host), () => koffi.decode(host, 'uint8', 16).join('')];
  koffi.encode(host, 'uint8', Array(16).fill(1), 16);
  note('a fill', 0, rt.cudaMemset(memory[0], 7, 16));
  note('a copy in no direction', 21, rt.cudaMemcpy(memory[0], at, 16, 9));
  note('rows wider than their pitch', 12, rt.cudaMemcpy2D(memory[0], 2, at, 4, 4, 2, TO_DEVICE));
  note('a copy of rows', 0, rt.cudaMemcpy2D(memory[0], 8, at, 2, 2, 2, TO_DEVICE));
  note('a copy out', 0, rt.cudaMemcpy(at, memory[0], 16, TO_HOST));
  note('it holds the rows and the fill', '1177777711777777', read());

  note('a stream', 0, rt.cudaStreamCreate(stream));
  note('an event', 0, rt.cudaEventCreate(event));
  note('the time of an event never recorded', 400, rt.cudaEventElapsedTime([0], event[0], event[0]));
  note('a record', 0, rt.cudaEventRecord(event[0], stream[0]));
  note('a capture', 0, rt.cudaStreamBeginCapture(stream[0], 2));
  note('a captured copy', 0, rt.cudaMemcpyAsync(pinned[0], memory[0], 16, TO_HOST, stream[0]));
  note('its end', 0, rt.cudaStreamEndCapture(stream[0], graph));
  note('an executable graph', 0, rt.cudaGraphInstantiate(executable, graph[0], 0));
  note('a fill after the capture', 0, rt.cudaMemset(memory[0], 3, 16) || rt.cudaDeviceSynchronize());
  note('a launch of the graph', 0, rt.cudaGraphLaunch(executable[0], stream[0]));
  note('a wait', 0, rt.cudaStreamSynchronize(stream[0]));
  rt.cudaMemcpy(at, pinned[0], 16, 0);
  note('the graph copied what was there at its launch', '3'.repeat(16), read());

  note('destroying the event', 0, rt.cudaEventDestroy(event[0]));
  note('destroying the stream', 0, rt.cudaStreamDestroy(stream[0]));
  note('freeing the pinned memory', 0, rt.cudaFreeHost(pinned[0]));
  note('a free', 0, rt.cudaFree(memory[0]));
  note('a second free', 1, rt.cudaFree(memory[0]));
  note('a reset', 0, rt.cudaDeviceReset());
  note('an allocation after it', 0, rt.cudaMalloc([0], 16));
  return rows;
};
