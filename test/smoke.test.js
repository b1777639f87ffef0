const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { symlinkSync } = require('node:fs');
const { join } = require('node:path');
const { smokeTest } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { imitatedDriver } = require('./support/binaries');
const { driverThat, scratch, sharedLibrary, truncatedLibrary } = require('./support/files');
const { icd, needs, realLibrary, stubLibrary, vendor } = require('./support/machine');
const { CLI, cli, environment, NOWHERE, processesUsing, root, SEARCH, until } = require('./support/processes');

const mockPath = join(root, 'build/Release/gpu_errors_mock.so');

function smoke(args, env) {
  const { status, stdout } = cli(['smoke', '--json', ...args], env);
  const report = JSON.parse(stdout);
  return { exit: status, ...report, ...Object.fromEntries(report.targets.map((target) => [target.api, target])) };
}

const stepsThat = (status, { steps }) => steps.filter((step) => step.status === status).map(({ name }) => name);

describe('on real libraries', () => {
  const RUSTICL = '/etc/OpenCL/vendors/rusticl.icd';
  const DRIVERS = {
    pocl: { OCL_ICD_VENDORS: icd.pocl },
    oclgrind: { OCL_ICD_VENDORS: icd.oclgrind },
    // Mesa's device for the CPU is off by default. Version 22 reads the first variable, and later ones the second.
    rusticl: { OCL_ICD_VENDORS: RUSTICL, LP_CL: '1', RUSTICL_ENABLE: 'llvmpipe' },
  };

  needs('pocl', 'oclgrind', RUSTICL).each(Object.keys(DRIVERS))('%s runs the kernel and reports each fault', (name) => {
    const { exit, opencl } = smoke(['--faults', '--require', 'opencl'], DRIVERS[name]);
    expect({ exit, ...opencl }).toMatchObject({ exit: 0, status: 'passed', mock: false });
    expect(stepsThat('passed', opencl)).toEqual(
      expect.arrayContaining(['event', 'compare', 'fault-allocation', 'fault-compile', 'fault-launch']),
    );
  });

  needs('GPU')('a GPU passes CUDA with every fault, and skips nothing', () => {
    const { exit, cuda } = smoke(['--faults', '--require', 'cuda'], SEARCH);
    expect({ exit, ...cuda }).toMatchObject({ exit: 0, status: 'passed', mock: false });
    expect(stepsThat('skipped', cuda)).toEqual([]);
  });

  needs('pocl')('with no platform it exits 3', () => {
    expect(smoke([], { OCL_ICD_VENDORS: scratch() })).toMatchObject({
      exit: 3,
      ok: false,
      opencl: { status: 'unavailable', error: { code: -1001 } },
    });
  });

  needs('nvidia', 'no GPU').each([
    [vendor.driver, 100],
    [stubLibrary('libcuda.so'), 34],
  ])('a driver with no device, or its stub, leaves cuSPARSE unavailable too (%#)', (path, code) => {
    const unavailable = { status: 'unavailable', device: null, error: { code } };
    expect(
      smoke([], { GPU_ERRORS_CUDA_LIBRARY: path, GPU_ERRORS_CUSPARSE_LIBRARY: realLibrary('cusparse') }),
    ).toMatchObject({ exit: 3, cuda: unavailable, cusparse: unavailable });
  });

  needs('nvidia')('one target never mixes a real library with the mock', () => {
    const env = { GPU_ERRORS_CUDA_LIBRARY: mockPath, GPU_ERRORS_CUSPARSE_LIBRARY: realLibrary('cusparse') };
    expect(smoke([], env).cusparse).toMatchObject({
      status: 'unavailable',
      error: { message: expect.stringContaining('is real, and the CUDA driver is the mock') },
    });
  });

  needs('pocl', 'compiler')('a wrong result fails, though every call succeeded', () => {
    const source = 'int clEnqueueReadBuffer(void) { return 0; }';
    const lazy = sharedLibrary(join(scratch(), 'lazy.so'), source, ['-Wl,--no-as-needed', '-l:libOpenCL.so.1']);
    const { exit, opencl } = smoke([], { OCL_ICD_VENDORS: icd.pocl, GPU_ERRORS_OPENCL_LIBRARY: lazy });
    expect([exit, stepsThat('failed', opencl)]).toEqual([1, ['compare']]);
    expect(opencl.error.message).toContain('element 0 of the result is 0, and should be 1');
  });
});

describe('on an imitation of a healthy machine', () => {
  needs('compiler').each([
    ['a PC', {}, {}],
    ['CUDA_LAUNCH_BLOCKING=1', {}, { CUDA_LAUNCH_BLOCKING: '1' }],
    ['a driver that is told to dump core', {}, { CUDA_ENABLE_COREDUMP_ON_EXCEPTION: '1' }],
    ['a driver that is told to wait for a debugger', {}, { CUDA_DEVICE_WAITS_ON_EXCEPTION: '1' }],
    ['a Jetson, which reports a bad address as 719', { BAD_ADDRESS_STATUS: 719 }, {}],
  ])('%s passes every step and fault', (_, macros, env) => {
    const { exit, cuda } = smoke(['--faults', '--require', 'cuda'], {
      GPU_ERRORS_CUDA_LIBRARY: imitatedDriver(macros),
      ...env,
    });
    expect([exit, cuda.error, stepsThat('passed', cuda).at(-1)]).toEqual([0, undefined, 'fault-illegal-address']);
  });

  needs('compiler').each([0, 1])('one that answers a bad address with %d still fails', (status) => {
    const { exit, cuda } = smoke(['--faults'], {
      GPU_ERRORS_CUDA_LIBRARY: imitatedDriver({ BAD_ADDRESS_STATUS: status }),
    });
    expect([exit, stepsThat('failed', cuda)]).toEqual([1, ['fault-illegal-address']]);
  });

  needs('compiler', 'nvidia')("a wheel's cuSPARSE for CUDA 13 is unavailable on a 12.x driver, and CUDA passes", () => {
    const packages = scratch({ 'nvidia/cu13/lib/__init__.py': '' });
    symlinkSync(realLibrary('cusparse'), join(packages, 'nvidia/cu13/lib/libcusparse.so.12'));
    const env = {
      ...SEARCH,
      GPU_ERRORS_CUDA_LIBRARY: imitatedDriver(),
      GPU_ERRORS_OPENCL_LIBRARY: NOWHERE,
      PYTHONPATH: packages,
    };
    expect(smoke(['--require', 'cuda'], env)).toMatchObject({
      exit: 0,
      cusparse: {
        status: 'unavailable',
        error: { message: expect.stringMatching(/for CUDA 13, .* supports CUDA 12\.4/) },
      },
    });
    expect(smoke(['--require', 'cusparse'], env).exit).toBe(3);
  });
});

describe('a broken driver', () => {
  needs('compiler').each([
    ['is cut short', () => truncatedLibrary(join(scratch(), 'libcuda.so.1')), 'load', /killed by SIGBUS/],
    ['crashes', () => driverThat('raise(SIGSEGV); return 0;'), 'init', /killed by SIGSEGV/],
    ['exits', () => driverThat('_exit(0);'), 'init', /exited with status 0/],
    ['hangs, with a child of its own', () => driverThat('fork(); for (;;) pause();'), 'init', /timed out after 3000/],
  ])('that %s fails its target, and auto does not hide it', async (_, make, step, message) => {
    const path = make();
    const report = smoke(['--mock=auto', '--timeout', '3000'], { GPU_ERRORS_CUDA_LIBRARY: path });
    expect(report).toMatchObject({ exit: 1, cuda: { status: 'failed', mock: false }, opencl: { status: 'passed' } });
    expect(stepsThat('failed', report.cuda)).toEqual([step]);
    expect(report.cuda.error.message).toMatch(message);
    await until(() => processesUsing(path).length === 0);
  });

  needs('compiler')('has its last words shown, with its step and a hint', () => {
    const path = driverThat('fputs("\\033[31mbad firmware\\n", stderr); raise(SIGABRT); return 0;');
    const { stdout } = cli(['smoke'], { GPU_ERRORS_CUDA_LIBRARY: path });
    expect(stdout).toMatch(/^failed +cuda +in step init\n.*SIGABRT.*\n +hint: .+\n +log:\n +bad firmware\n/);
  });

  needs('compiler').each(['SIGINT', 'SIGKILL'])('that hangs is not left behind after %s', async (signal) => {
    const path = driverThat('for (;;) pause();');
    const env = environment({ GPU_ERRORS_CUDA_LIBRARY: path });
    const command = spawn(process.execPath, [CLI, 'smoke'], { env, stdio: 'ignore' });
    await until(() => processesUsing(path).length > 0);
    command.kill(signal);
    expect(await once(command, 'exit')).toEqual([null, signal]);
    await until(() => processesUsing(path).length === 0);
  });
});

describe('on the mock', () => {
  let gpu;
  afterEach(() => gpu?.restore());

  test('every target is labelled, and results are skipped, never passed', () => {
    const report = smoke(['--mock=always', '--faults', '--require', 'cuda,cusparse,opencl']);
    expect(report.exit).toBe(0);
    expect(report.targets.map((target) => [target.api, target.mock, ...stepsThat('skipped', target)])).toEqual([
      ['cuda', true, 'compare', 'fault-illegal-address'],
      ['cusparse', true, 'compare'],
      ['opencl', true, 'compare'],
    ]);
    expect(cli(['smoke', '--mock=auto']).stdout).toMatch(/^(passed +\w+ +\[mock\] .*standing in: .*\n){3}$/);
  });

  needs('pocl')('auto stands in only for what is absent', () => {
    expect(smoke([], { OCL_ICD_VENDORS: icd.pocl, GPU_ERRORS_MOCK: 'auto' })).toMatchObject({
      cuda: { mock: true, fallbackCause: { kind: 'library_not_found' } },
      opencl: { mock: false, status: 'passed' },
    });
  });

  needs('linux')('a mock that nobody asked for does not satisfy --require', () => {
    expect(smoke(['--require', 'cuda'], { GPU_ERRORS_CUDA_LIBRARY: mockPath })).toMatchObject({
      exit: 3,
      missing: ['cuda'],
      cuda: { status: 'passed', mock: true },
    });
  });

  test('each device is a target, and a failure is a real error of its step', async () => {
    gpu = mockGpu({ cudaDevices: [{ name: 'A' }, { name: 'B', totalMemory: 1024 }], openclPlatforms: [] });
    const progress = [];
    const { ok, targets } = await smokeTest({ onProgress: (event) => progress.push(event) });
    expect(ok).toBe(false);
    expect(targets.map(({ api, device, status }) => `${api} ${device} ${status}`)).toEqual([
      'cuda A passed',
      'cuda B failed',
      'cusparse A passed',
      'cusparse B passed',
      'opencl null unavailable',
    ]);
    expect(() => {
      throw targets[1].error;
    }).toThrow('cuMemAlloc failed: out of memory');
    expect(progress).toContainEqual({ api: 'cuda', device: 'B', step: 'allocate' });
  });

  test("a kernel that fails after its launch is found by its event's status", async () => {
    gpu = mockGpu({ cudaDevices: [] });
    gpu.fail('clEnqueueNDRangeKernel', 'CL_OUT_OF_RESOURCES', { deferred: true });
    const target = (await smokeTest()).targets.at(-1);
    expect([stepsThat('failed', target), target.error.code]).toEqual([['event'], -5]);
  });

  test('a provoked fault that arrives as the wrong error fails', async () => {
    gpu = mockGpu({ cudaDevices: [] });
    gpu.fail('clCreateBuffer', 'CL_INVALID_CONTEXT', { aboveBytes: 2 ** 40 });
    const target = (await smokeTest({ faults: true })).targets.at(-1);
    expect([stepsThat('failed', target), target.error.cause.code]).toEqual([['fault-allocation'], -34]);
  });

  test("an error in onProgress ends the test, and is the caller's to see", async () => {
    const onProgress = () => JSON.parse('');
    await expect(smokeTest({ mock: 'always', onProgress })).rejects.toThrow(SyntaxError);
  });

  test('a driver mismatch is failed, not unavailable', async () => {
    gpu = mockGpu({ scenario: 'driver-mismatch' });
    expect((await smokeTest()).targets[0]).toMatchObject({ status: 'failed', error: { code: 803 } });
  });
});

test.each([
  [{ require: ['cdua'] }, /Unknown API "cdua". Did you mean cuda/],
  [{ required: ['cuda'] }, /Did you mean require\?/],
  [{ timeoutMs: '5000' }, /but got '5000'/],
  [{ mock: 'always', onProgress: 5 }, /onProgress is not a function/],
  [{ mock: true }, /Unknown mock mode "true"/],
  [{ timeoutMs: 0 }, /milliseconds from 1/],
  [{ timeoutMs: 2 ** 31 }, /milliseconds from 1/],
])('smokeTest refuses %j', (options, message) => expect(smokeTest(options)).rejects.toThrow(message));
