// Right and wrong calls of OpenCL. None uses a freed handle, on which a real driver may crash.
const { bind, notebook } = require('./calls');

const SIGNATURES = `
  int clGetPlatformIDs(uint, _Out_ void **, _Out_ uint *)
  int clGetPlatformInfo(void *, uint, size_t, void *, void *)
  int clGetDeviceIDs(void *, uint64, uint, _Out_ void **, _Out_ uint *)
  int clGetDeviceInfo(void *, uint, size_t, void *, void *)
  void *clCreateContext(void *, uint, void **, void *, void *, _Out_ int *)
  void *clCreateCommandQueue(void *, void *, uint64, _Out_ int *)
  void *clCreateBuffer(void *, uint64, size_t, void *, _Out_ int *)
  void *clCreateProgramWithSource(void *, uint, str *, void *, _Out_ int *)
  void *clCreateKernel(void *, str, _Out_ int *)
  int clEnqueueWriteBuffer(void *, void *, uint, size_t, size_t, void *, uint, void *, void *)
  int clEnqueueReadBuffer(void *, void *, uint, size_t, size_t, void *, uint, void *, void *)
  int clEnqueueCopyBuffer(void *, void *, void *, size_t, size_t, size_t, uint, void *, void *)
  int clBuildProgram(void *, uint, void *, str, void *, void *)
  int clGetProgramBuildInfo(void *, void *, uint, size_t, void *, void *)
  int clSetKernelArg(void *, uint, size_t, void **)
  int clEnqueueNDRangeKernel(void *, void *, uint, void *, size_t *, size_t *, uint, void *, _Out_ void **)
  int clWaitForEvents(uint, void **)
  int clGetEventInfo(void *, uint, size_t, void *, void *)
  int clFinish(void *)
  int clReleaseEvent(void *)
  int clReleaseKernel(void *)
  int clReleaseProgram(void *)
  int clReleaseMemObject(void *)
  int clReleaseCommandQueue(void *)
  int clReleaseContext(void *)`;

module.exports = (path) => {
  const cl = bind(path, SIGNATURES);
  const { rows, note, create } = notebook();
  const [platform, device, event, bytes] = [[null], [null], [null], Buffer.alloc(1024)];

  note('platforms with nowhere to put them', -30, cl.clGetPlatformIDs(0, null, null));
  note('a platform', 0, cl.clGetPlatformIDs(1, platform, null));
  note('an unknown platform parameter', -30, cl.clGetPlatformInfo(platform[0], 0xdead, 1024, bytes, null));
  note('a name into too few bytes', -30, cl.clGetPlatformInfo(platform[0], 0x902, 1, bytes, null));
  note('devices of a type that is not there', -1, cl.clGetDeviceIDs(platform[0], 8, 1, [null], null));
  note('devices into no room', -30, cl.clGetDeviceIDs(platform[0], 0xffffffff, 0, [null], null));
  note('a device', 0, cl.clGetDeviceIDs(platform[0], 0xffffffff, 1, device, null));
  note('an unknown device parameter', -30, cl.clGetDeviceInfo(device[0], 0xdead, 1024, bytes, null));
  note('a null device', -33, cl.clGetDeviceInfo(null, 0x102b, 1024, bytes, null));
  cl.clGetDeviceInfo(device[0], 0x1004, 8, bytes, null);
  const maxGroup = bytes.readUInt32LE();

  create('a context of no devices', -30, cl.clCreateContext, null, 0, null, null, null);
  const context = create('a context', 0, cl.clCreateContext, null, 1, device, null, null);
  create('a queue in no context', -34, cl.clCreateCommandQueue, null, device[0], 0);
  create('a queue on no device', -33, cl.clCreateCommandQueue, context, null, 0);
  const queue = create('a queue', 0, cl.clCreateCommandQueue, context, device[0], 0);

  create('an empty buffer', -61, cl.clCreateBuffer, context, 1, 0, null);
  create('an impossible buffer', -61, cl.clCreateBuffer, context, 1, 2 ** 45, null);
  create('a buffer both read-only and write-only', -30, cl.clCreateBuffer, context, 6, 16, null);
  create('a buffer copied from null', -37, cl.clCreateBuffer, context, 32, 16, null);
  const buffer = create('a buffer', 0, cl.clCreateBuffer, context, 1, 16, null);
  const [sent, received] = [Buffer.from('sixteen bytes ok'), Buffer.alloc(16)];
  const write = (on, to, offset, from, waits) =>
    cl.clEnqueueWriteBuffer(on, to, 1, offset, 16, from, waits, null, null);
  note('a write on no queue', -36, write(null, buffer, 0, sent, 0));
  note('a write to no buffer', -38, write(queue, null, 0, sent, 0));
  note('a write past the end', -30, write(queue, buffer, 1, sent, 0));
  note('a write from null', -30, write(queue, buffer, 0, null, 0));
  note('a write that waits for a null list', -57, write(queue, buffer, 0, sent, 1));
  note('a write', 0, write(queue, buffer, 0, sent, 0));
  note('a read', 0, cl.clEnqueueReadBuffer(queue, buffer, 1, 0, 16, received, 0, null, null));
  note('the read holds what was written', true, received.equals(sent));
  note('a copy onto itself', -8, cl.clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 8, 0, null, null));

  const fromSource = (name, source) => create(name, 0, cl.clCreateProgramWithSource, context, 1, [source], null);
  create('a program of no source', -30, cl.clCreateProgramWithSource, context, 0, null, null);
  const wrong = fromSource('a broken program', 'kernel void f() {');
  note('building it', -11, cl.clBuildProgram(wrong, 0, null, '', null, null));
  note('its log', 0, cl.clGetProgramBuildInfo(wrong, device[0], 0x1183, 1024, bytes, null));
  note('its log has an error', true, bytes.includes('error'));
  const program = fromSource('a program', 'kernel void f(global int *data) {}');
  create('a kernel before the build', -45, cl.clCreateKernel, program, 'f');
  note('building no program', -44, cl.clBuildProgram(null, 0, null, '', null, null));
  note('a build', 0, cl.clBuildProgram(program, 0, null, '', null, null));
  create('an unknown kernel', -46, cl.clCreateKernel, program, 'g');
  const kernel = create('a kernel', 0, cl.clCreateKernel, program, 'f');

  const launch = (global, local) =>
    cl.clEnqueueNDRangeKernel(queue, kernel, global.length, null, global, local, 0, null, event);
  note('a launch without arguments', -52, launch([4], null));
  note('an argument past the last', -49, cl.clSetKernelArg(kernel, 1, 8, [buffer]));
  note('an argument of the wrong size', -51, cl.clSetKernelArg(kernel, 0, 4, [buffer]));
  note('an argument', 0, cl.clSetKernelArg(kernel, 0, 8, [buffer]));
  note('a launch in four dimensions', -53, launch([1, 1, 1, 1], null));
  note('a launch of too large a group', -54, launch([maxGroup, 2], [maxGroup, 2]));
  note('a launch too wide for its dimension and its group', -54, launch([2 * maxGroup], [2 * maxGroup]));
  note('a launch that does not divide', -54, launch([10], [4]));
  note('a launch', 0, launch([4], [2]));
  note('waiting for no events', -30, cl.clWaitForEvents(0, null));
  note('a wait', 0, cl.clWaitForEvents(1, event));
  note("the event's status", 0, cl.clGetEventInfo(event[0], 0x11d3, 4, bytes, null) || bytes.readInt32LE());
  note('a finish', 0, cl.clFinish(queue));

  const releases = [
    [cl.clReleaseEvent, event[0], -58],
    [cl.clReleaseKernel, kernel, -48],
    [cl.clReleaseProgram, program, -44],
    [cl.clReleaseMemObject, buffer, -38],
    [cl.clReleaseCommandQueue, queue, -36],
    [cl.clReleaseContext, context, -34],
  ];
  for (const [release, handle, invalid] of releases) {
    note(`${release.info.name} of null`, invalid, release(null));
    note(release.info.name, 0, release(handle));
  }
  return rows;
};
