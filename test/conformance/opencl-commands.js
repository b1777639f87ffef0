// Right and wrong calls of OpenCL's queues, maps, fills, events and binaries.
const koffi = require('koffi');
const { bind, notebook } = require('./calls');

const SIGNATURES = `
  int clGetPlatformIDs(uint, _Out_ void **, void *)
  int clGetDeviceIDs(void *, uint64, uint, _Out_ void **, void *)
  int clGetDeviceInfo(void *, uint, size_t, void *, void *)
  void *clCreateContext(void *, uint, void **, void *, void *, _Out_ int *)
  int clGetContextInfo(void *, uint, size_t, void *, _Out_ size_t *)
  int clReleaseContext(void *)
  void *clCreateCommandQueue(void *, void *, uint64, _Out_ int *)
  int clGetCommandQueueInfo(void *, uint, size_t, void *, _Out_ size_t *)
  void *clCreateBuffer(void *, uint64, size_t, void *, _Out_ int *)
  int clGetMemObjectInfo(void *, uint, size_t, void *, _Out_ size_t *)
  int clEnqueueFillBuffer(void *, void *, void *, size_t, size_t, size_t, uint, void *, _Out_ void **)
  void *clEnqueueMapBuffer(void *, void *, uint, uint64, size_t, size_t, uint, void *, void *, _Out_ int *)
  int clEnqueueUnmapMemObject(void *, void *, void *, uint, void *, void *)
  int clEnqueueReadBuffer(void *, void *, uint, size_t, size_t, void *, uint, void *, void *)
  int clEnqueueMarkerWithWaitList(void *, uint, void **, _Out_ void **)
  int clEnqueueBarrierWithWaitList(void *, uint, void **, _Out_ void **)
  int clFinish(void *)
  int clGetEventInfo(void *, uint, size_t, void *, _Out_ size_t *)
  int clGetEventProfilingInfo(void *, uint, size_t, void *, _Out_ size_t *)
  int clSetEventCallback(void *, int, void *, void *)
  void *clCreateProgramWithSource(void *, uint, str *, void *, _Out_ int *)
  void *clCreateProgramWithBinary(void *, uint, void **, size_t *, void **, _Out_ int *, _Out_ int *)
  int clBuildProgram(void *, uint, void *, str, void *, void *)
  int clGetProgramInfo(void *, uint, size_t, void *, _Out_ size_t *)
  int clReleaseProgram(void *)
  void *clCreateKernel(void *, str, _Out_ int *)
  int clGetKernelInfo(void *, uint, size_t, void *, _Out_ size_t *)`;

module.exports = (path) => {
  const cl = bind(path, SIGNATURES);
  const { rows, note, create } = notebook();
  /** The status of a query that fails, or else what `read` makes of its answer. */
  const ask = (fn, object, param, read = (answer) => answer.readUIntLE(0, Math.min(answer.length, 6))) => {
    const [bytes, size] = [Buffer.alloc(4096), [0]];
    return fn(object, param, bytes.length, bytes, size) || read(bytes.subarray(0, Number(size[0])));
  };
  const is = (handle) => (answer) => answer.readBigUInt64LE() === koffi.address(handle);
  const text = (answer) => answer.toString('latin1', 0, answer.length - 1);
  const [platform, device, filled, marker, bytes] = [[null], [null], [null], [null], Buffer.alloc(8192)];

  cl.clGetPlatformIDs(1, platform, null);
  cl.clGetDeviceIDs(platform[0], 0xffffffff, 1, device, null);
  cl.clGetDeviceInfo(device[0], 0x1030, bytes.length, bytes, null);
  note('atomics are among the extensions', true, bytes.includes('cl_khr_global_int32_base_atomics'));
  const context = create('a context', 0, cl.clCreateContext, null, 1, device, null, null);
  note(
    'its properties',
    0,
    ask(cl.clGetContextInfo, context, 0x1082, (answer) => answer.length),
  );
  const queue = create('a queue that profiles', 0, cl.clCreateCommandQueue, context, device[0], 2);
  const plain = create('a queue that does not', 0, cl.clCreateCommandQueue, context, device[0], 0);
  note("the queue's context", true, ask(cl.clGetCommandQueueInfo, queue, 0x1090, is(context)));
  note("the queue's device", true, ask(cl.clGetCommandQueueInfo, queue, 0x1091, is(device[0])));
  note("the queue's properties", 2, ask(cl.clGetCommandQueueInfo, queue, 0x1093));
  note('an unknown queue parameter', -30, ask(cl.clGetCommandQueueInfo, queue, 0xdead));
  note('a parameter of no queue', -36, ask(cl.clGetCommandQueueInfo, null, 0x1090));

  const buffer = create('a buffer', 0, cl.clCreateBuffer, context, 1, 8, null);
  note("the buffer's type", 0x10f0, ask(cl.clGetMemObjectInfo, buffer, 0x1100));
  note("the buffer's flags", 1, ask(cl.clGetMemObjectInfo, buffer, 0x1101));
  note("the buffer's context", true, ask(cl.clGetMemObjectInfo, buffer, 0x1106, is(context)));
  const fill = (pattern, offset, size, event = null) =>
    cl.clEnqueueFillBuffer(queue, buffer, Buffer.from(pattern), pattern.length, offset, size, 0, null, event);
  note('a fill with three bytes', -30, fill('abc', 0, 6));
  note('a fill at half a pattern', -30, fill('ab', 1, 2));
  note('a fill past the end', -30, fill('ab', 2, 8));
  note('a fill', 0, fill('ab', 0, 8, filled));
  const map = (name, expected, offset, size) =>
    create(name, expected, cl.clEnqueueMapBuffer, queue, buffer, 1, 3, offset, size, 0, null, null);
  map('a map past the end', -30, 4, 8);
  const mapped = map('a map', 0, 2, 4);
  note('it shows the fill', 'abab', koffi.decode(mapped, 'char', 4));
  note('it is counted', 1, ask(cl.clGetMemObjectInfo, buffer, 0x1104));
  koffi.encode(mapped, 'uint16', 0x7878);
  note('an unmap of another address', -30, cl.clEnqueueUnmapMemObject(queue, buffer, bytes, 0, null, null));
  note('an unmap', 0, cl.clEnqueueUnmapMemObject(queue, buffer, mapped, 0, null, null));
  cl.clEnqueueReadBuffer(queue, buffer, 1, 0, 8, bytes, 0, null, null);
  note('the buffer holds what was written to the map', 'abxxabab', bytes.toString('latin1', 0, 8));

  const hidden = create('a buffer that the host may only write', 0, cl.clCreateBuffer, context, 128, 8, null);
  note('a read of it', -59, cl.clEnqueueReadBuffer(queue, hidden, 1, 0, 8, bytes, 0, null, null));
  create('a map of it for reading', -59, cl.clEnqueueMapBuffer, queue, hidden, 1, 1, 0, 8, 0, null, null);

  note('a marker on no queue', -36, cl.clEnqueueMarkerWithWaitList(null, 0, null, null));
  note('a marker', 0, cl.clEnqueueMarkerWithWaitList(plain, 1, filled, marker));
  note('a barrier on no queue', -36, cl.clEnqueueBarrierWithWaitList(null, 0, null, null));
  note('a barrier', 0, cl.clEnqueueBarrierWithWaitList(queue, 1, marker, null));
  note('a finish', 0, cl.clFinish(plain) || cl.clFinish(queue));
  note("the event's queue", true, ask(cl.clGetEventInfo, filled[0], 0x11d0, is(queue)));
  note("the event's command", 0x1207, ask(cl.clGetEventInfo, filled[0], 0x11d1));
  note("the event's context", true, ask(cl.clGetEventInfo, filled[0], 0x11d4, is(context)));
  const time = (event, param) => ask(cl.clGetEventProfilingInfo, event[0], param, (answer) => answer.readBigUInt64LE());
  note('the command ended after it began', true, time(filled, 0x1283) >= time(filled, 0x1282));
  note('an unknown time', -30, time(filled, 0xdead));
  note('a time on a queue that does not profile', -7, time(marker, 0x1282));
  const seen = [];
  const callback = koffi.register(
    (_, status) => seen.push(status),
    koffi.pointer(koffi.proto('void Done(void *, int, void *)')),
  );
  note('no callback', -30, cl.clSetEventCallback(filled[0], 0, null, null));
  note('a callback', 0, cl.clSetEventCallback(filled[0], 0, callback, null));
  note('it is called for an event that is complete', '0', seen.join());

  const source = 'kernel void f() {} kernel void g() {}';
  const program = create('a program', 0, cl.clCreateProgramWithSource, context, 1, [source], null);
  note('its source', source, ask(cl.clGetProgramInfo, program, 0x1164, text));
  note('its devices', true, ask(cl.clGetProgramInfo, program, 0x1163, is(device[0])));
  note('an unknown program parameter', -30, ask(cl.clGetProgramInfo, program, 0xdead));
  cl.clBuildProgram(program, 0, null, '', null, null);
  note('its kernels', 'f;g', ask(cl.clGetProgramInfo, program, 0x1168, text));
  const size = ask(cl.clGetProgramInfo, program, 0x1165);
  const [binary, list] = [koffi.alloc('uint8', size), Buffer.alloc(8)];
  list.writeBigUInt64LE(koffi.address(binary));
  note('its binary', 0, cl.clGetProgramInfo(program, 0x1166, 8, list, null));
  const fromBinary = (name, expected, data, length) =>
    create(name, expected, cl.clCreateProgramWithBinary, context, 1, device, [length], [data], [0]);
  const zeros = koffi.alloc('uint8', 64);
  fromBinary('a program of an empty binary', -30, zeros, 0);
  fromBinary('a program of a foreign binary', -42, zeros, 64);
  const copy = fromBinary('a program of that binary', 0, binary, size);
  note('building it', 0, cl.clBuildProgram(copy, 0, null, '', null, null));
  const kernel = create('its kernel', 0, cl.clCreateKernel, copy, 'g');
  note("the kernel's program", true, ask(cl.clGetKernelInfo, kernel, 0x1194, is(copy)));
  note('releasing the program and the context', 0, cl.clReleaseProgram(copy) || cl.clReleaseContext(context));
  note('the kernel keeps its program', 1, ask(cl.clGetProgramInfo, copy, 0x1162));
  note('the queue keeps its context', 1, ask(cl.clGetContextInfo, context, 0x1083));
  return rows;
};
