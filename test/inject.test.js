// `gpu-errors inject`, over PoCL.
const { scratch } = require('./support/files');
const { icd, needs } = require('./support/machine');
const { cli, run } = require('./support/processes');

const onPocl = { OCL_ICD_VENDORS: icd.pocl };
const inject = (flags, command, env) => cli(['inject', ...flags, '--', ...command], { ...onPocl, ...env });

const BLUR = (
  'ffmpeg -v error -init_hw_device opencl=gpu -filter_hw_device gpu -f lavfi -i testsrc=d=0.2:s=64x64 ' +
  '-vf format=gray,hwupload,avgblur_opencl=3,hwdownload,format=gray -f framemd5 -'
).split(' ');

needs('pocl', 'ffmpeg')(
  "ffmpeg's avgblur_opencl gives the same bytes under the layer, and fails where it is told to",
  () => {
    const direct = run(BLUR[0], BLUR.slice(1), { env: onPocl }).stdout;
    const frames = (stdout) => stdout.match(/^0,.*/gm) ?? [];
    expect(new Set(frames(direct).map((frame) => frame.slice(-32))).size).toBe(5);
    const traced = inject(['--trace'], BLUR);
    expect(traced).toMatchObject({ status: 0, stdout: direct });
    expect(traced.stderr.match(/^gpu-errors inject: clEnqueueNDRangeKernel = 0 CL_SUCCESS$/gm)).toHaveLength(10);

    // Each frame takes two launches, and ffmpeg writes a frame once it has the next.
    const failed = inject(['--fail', 'clEnqueueNDRangeKernel=CL_OUT_OF_RESOURCES,after=4'], BLUR);
    expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(/Failed to enqueue .*kernel: -5/) });
    expect(frames(failed.stdout)).toEqual(frames(direct).slice(0, 1));
  },
);

const allocations = `const { opencl } = require('gpu-errors');
  const library = require('koffi').load('libOpenCL.so.1');
  const devices = [null, null];
  const platform = [null];
  library.func('int clGetPlatformIDs(uint, _Out_ void **, void *)')(1, platform, null);
  library.func('int clGetDeviceIDs(void *, uint64, uint, _Out_ void **, void *)')(platform[0], 0xffffffff, 2, devices, null);
  const createContext = library.func('void *clCreateContext(void *, uint, void **, void *, void *, void *)');
  const create = opencl.wrapErrcode(library.func('void *clCreateBuffer(void *, uint64, size_t, void *, _Out_ int *)'));
  const outcomes = devices.map((device) => createContext(null, 1, [device], null, null, null)).flatMap((context) =>
    [0, 16, 4096].map((size) => require('gpu-errors').toResult(() => create(context, 1, size, null)).error));
  console.log(outcomes.map((error) => (error ? error.code + (error.mock ? ' mock' : '') : 0)).join());`;

needs('pocl')("a fault keeps to its device and size, and is labelled where the driver's own status is not", () => {
  const flags = ['--fail', 'clCreateBuffer=-4, device=1, above-bytes=100'];
  const { stdout } = inject(flags, [process.execPath, '-e', allocations], { POCL_DEVICES: 'basic basic' });
  expect(stdout).toBe('-61,0,0,-61,0,-4 mock\n');
});

needs('pocl', 'clinfo')('a crash that is shared strikes the first process alone', () => {
  const command = ['sh', '-c', 'for turn in 1 2; do clinfo -l >/dev/null 2>&1; echo $?; done'];
  expect(inject(['--fail', 'clGetDeviceIDs=crash,times=1,shared'], command).stdout).toBe('139\n0\n');
});

needs('pocl', 'clinfo')('it says so where the layer was never loaded', () => {
  expect(inject([], ['clinfo', '-l']).stderr).not.toMatch(/never loaded/);
  expect(inject([], ['clinfo', '-l'], { OCL_ICD_VENDORS: scratch() }).stderr).toMatch(
    /never loaded, so nothing was injected/,
  );
});

needs('linux').each([
  ['cuInit=100', /only OpenCL calls, and cuInit is none/],
  ['clEnqueueReadBuffer=-5,deferred', /cannot defer/],
  ['clFinsh=-5', /nearest are clFinish/],
])('--fail %s is bad usage', (fault, message) => {
  expect(inject(['--fail', fault], ['true'])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
