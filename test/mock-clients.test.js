// Unchanged third-party programs on the mock: each to its end, and again with a fault that it reports.
const { readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { mockGpu } = require('gpu-errors/mock');
const { scratch } = require('./support/files');
const { needs, realLibrary, vendor } = require('./support/machine');
const { cli, root, succeed } = require('./support/processes');
const { tinyModel } = require('./support/tiny-model');

const fixture = (name) => join(root, 'test/fixtures/mock-clients', name);
const program = (prefix, name) => join(vendor.root, prefix, 'bin', name);
const words = (text) => text.split(' ');

function onMock(flags, command, env) {
  // Their caches stay out of the user's home.
  const home = scratch();
  const { status, stdout, stderr } = cli(['mock', '--gpu', 'H100', ...flags, '--', ...command], {
    HOME: home,
    XDG_CACHE_HOME: home,
    ...env,
  });
  return { status, output: stdout + stderr };
}

const CLIENTS = {
  'cuda.core, which compiles with NVRTC': {
    needs: ['python13'],
    command: [program('python13', 'python'), fixture('cuda_core.py')],
    success: /mock H100\) round trip/,
    fault: 'cuLaunchKernelEx=CUDA_ERROR_ILLEGAL_ADDRESS,deferred',
    failure: /CUDA_ERROR_ILLEGAL_ADDRESS/,
  },
  PyCUDA: {
    needs: ['python12'],
    command: [program('python12', 'python'), fixture('py_cuda.py')],
    env: { PATH: `${program('python12', '')}:${process.env.PATH}` },
    success: /mock H100\) \[0, 1, 2, 3\]/,
    fault: 'cuMemAlloc=CUDA_ERROR_OUT_OF_MEMORY',
    failure: /MemoryError: cuMemAlloc failed: out of memory/,
  },
  'ffmpeg with scale_cuda': {
    needs: ['ffmpeg'],
    command: words(
      'ffmpeg -v error -init_hw_device cuda=gpu -filter_hw_device gpu -f lavfi -i testsrc=d=0.2:s=64x64 ' +
        '-vf format=nv12,hwupload,scale_cuda=32:32,hwdownload,format=nv12 -f framecrc -',
    ),
    success: /32x32.*^0, +4, /ms,
    fault: 'cuMemcpy2DAsync=CUDA_ERROR_LAUNCH_FAILED,after=2',
    failure: /CUDA_ERROR_LAUNCH_FAILED: unspecified launch failure/,
  },
  'hashcat -I': {
    needs: ['hashcat', 'nvidia'],
    command: ['hashcat', '-I'],
    // It uses CUDA only where it finds NVRTC.
    env: { LD_LIBRARY_PATH: dirname(realLibrary('nvrtc') ?? '') },
    success: /CUDA Info.*mock H100.*: 132\n.*OpenCL Info.*gpu-errors mock GPU/s,
    fault: 'cuCtxCreate=CUDA_ERROR_OUT_OF_MEMORY',
    failure: /cuCtxCreate\(\): out of memory/,
  },
  "conda's PyOpenCL, which has its own run path": {
    needs: ['python13'],
    command: [program('python13', 'python'), fixture('py_opencl.py')],
    success: /gpu-errors mock GPU \[0, 1, 2, 3\] \[0, 0\]/,
    fault: 'clEnqueueNDRangeKernel=CL_INVALID_WORK_GROUP_SIZE',
    failure: /clEnqueueNDRangeKernel failed: INVALID_WORK_GROUP_SIZE/,
  },
  clpeak: {
    needs: ['clpeak'],
    // Its transfers are of gigabytes here, so they have a test of their own.
    command: words('clpeak --global-bandwidth --compute-sp --compute-dp --compute-integer --kernel-latency'),
    success: /gpu-errors mock GPU.*Kernel launch latency/s,
    fault: 'clEnqueueNDRangeKernel=CL_OUT_OF_RESOURCES',
    failure: /clEnqueueNDRangeKernel \(-5\)/,
  },
  gpustat: {
    needs: ['python13'],
    command: [program('python13', 'gpustat')],
    success: /mock H100\) \| 35°C, +0 % \| +0 \/ 81559 MB/,
    fault: 'nvmlInit=NVML_ERROR_LIB_RM_VERSION_MISMATCH',
    failure: /version mismatch/,
  },
};

describe.each(Object.keys(CLIENTS))('%s', (name) => {
  const { command, env, success, fault, failure } = CLIENTS[name];
  const withClient = needs(...CLIENTS[name].needs);

  withClient('runs to its end, on simulated calls alone', () => {
    const { status, output } = onMock([], command, env);
    expect({ status, output }).toEqual({ status: 0, output: expect.stringMatching(success) });
    expect(output).not.toMatch(/does not simulate|never loaded|NVIDIA's own/);
  });

  withClient('reports a fault', () => {
    expect(onMock(['--fail', fault], command, env).output).toMatch(failure);
  });
});

needs('clpeak')('clpeak runs whole on a small device, and leaves no call failed', () => {
  const gpu = mockGpu({ openclPlatforms: [{ devices: [{ totalMemory: 2 ** 26 }] }] });
  const output = succeed('clpeak', [], { env: gpu.env() });
  gpu.restore();
  expect(output).toMatch(/gpu-errors mock GPU.*enqueueUnmap.*Kernel launch latency/s);
  expect(output).not.toMatch(/\(-\d+\)/);
});

describe.each([
  [13, 'nvcc13'],
  [12, 'python12'],
])('a program that nvcc %d built', (major, prefix) => {
  function built(source, ...flags) {
    const path = join(scratch(), 'program');
    succeed(program(prefix, 'nvcc'), [...flags, fixture(source), '-o', path]);
    return [path];
  }

  needs(prefix)('runs with a shared runtime, and meets its faults', () => {
    const command = built('runtime.cu', '-cudart', 'shared');
    const ran = `CUDA ${major} on NVIDIA H100 80GB HBM3 (mock H100), 132 multiprocessors, 232448 bytes shared: round trip`;
    const ended = (status, text) => ({ status, output: expect.stringContaining(text) });
    expect(onMock([], command)).toEqual(ended(0, ran));
    expect(onMock(['--fail', 'cudaLaunchKernel=700'], command)).toEqual(ended(42, 'cudaErrorIllegalAddress'));
    expect(onMock(['--fail', 'cuMemAlloc=2'], command)).toEqual(ended(42, 'cudaErrorMemoryAllocation'));
    expect(onMock(['--driver-version', '12.4'], command)).toEqual(
      major === 12 ? ended(0, ran) : ended(42, 'cudaErrorInsufficientDriver'),
    );
  });

  needs(prefix)(
    'runs Thrust on a newer card than it was built for, and meets the limit of a cooperative launch',
    () => {
      expect(onMock([], built('thrust.cu', '-cudart', 'shared'))).toEqual({
        status: 0,
        output: expect.stringContaining('3 cudaSuccess cudaErrorCooperativeLaunchTooLarge'),
      });
    },
  );

  needs(prefix)('is told how to rebuild where its runtime is static', () => {
    const { status, output } = onMock([], built('runtime.cu'));
    expect({ status, output }).toEqual({ status: 42, output: expect.stringContaining('`nvcc -cudart shared`') });
    expect(output).not.toMatch(/Insufficient|NewerDriver/);
  });
});

describe('node-llama-cpp', () => {
  const folder = scratch({ 'tiny.gguf': tinyModel });
  const command = [process.execPath, fixture('llama.js'), join(folder, 'tiny.gguf')];
  const env = { NODE_PATH: join(vendor.clients, 'node_modules') };

  needs('clients')('reports the card, and evaluates a model on it', () => {
    const { status, output } = onMock([], command, env);
    expect({ status, output }).toEqual({
      status: 0,
      output: expect.stringMatching(/cuda on .*mock H100.*8 tokens with 3 layers/s),
    });
    expect(output).not.toMatch(/does not simulate/);
  });

  needs('clients')('fails to load the model when cudaMalloc fails', () => {
    expect(onMock(['--fail', 'cudaMalloc=2'], command, env)).toEqual({
      status: 1,
      output: expect.stringContaining('Failed to load model'),
    });
  });

  needs('clients')('aborts on a 700, which is in CUDA_LOG_FILE', () => {
    const CUDA_LOG_FILE = join(folder, 'cuda.log');
    expect(onMock(['--fail', 'cudaLaunchKernel=700,after=20'], command, { ...env, CUDA_LOG_FILE }).status).toBe(134);
    expect(readFileSync(CUDA_LOG_FILE, 'utf8')).toContain(
      'Returning 700 (CUDA_ERROR_ILLEGAL_ADDRESS) from cudaLaunchKernel',
    );
  });
});

needs('system-information')("systeminformation's graphics() shows the card, labelled", () => {
  const script =
    "require('systeminformation').graphics().then(({ controllers }) => console.log(JSON.stringify(controllers.at(-1))))";
  const NODE_PATH = join(vendor.root, 'system-information/node_modules');
  const { stdout } = cli(['mock', '--gpu', 'RTX4090', '--', process.execPath, '-e', script], { NODE_PATH });
  expect(JSON.parse(stdout)).toMatchObject({
    model: expect.stringMatching(/^Mock .*RTX 4090/),
    memoryTotal: 24_564,
    fanSpeed: 30,
    powerLimit: 450,
  });
});
