// health() on NVIDIA's real NVML, on the mock, and on a stand-in that is compiled against the vendor's header.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { health } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { CLOCK_REASONS, RECOVERY_ACTIONS } = require('../lib/health/problems');
const { scratch, sharedLibrary } = require('./support/files');
const { needs, stubLibrary, vendor } = require('./support/machine');
const { cli, inChild, NOWHERE, root, run, succeed } = require('./support/processes');

const REAL = join(vendor.root, 'nvml/libnvidia-ml.so.1');
const GiB = 2 ** 30;
const includes = vendor.includeDirs.map((folder) => `-I${folder}`);
const withHeaders = needs('nvidia', 'compiler');

let standIn;
function onStandIn(env = {}) {
  const source = readFileSync(join(root, 'test/fixtures/native/nvml.c'), 'utf8');
  standIn ??= sharedLibrary(join(scratch(), 'libnvidia-ml.so.1'), source, ['-w', ...includes]);
  return { GPU_ERRORS_NVML_LIBRARY: standIn, ...env };
}

function report(env, ...flags) {
  const { status, stdout } = cli(['health', '--json', ...flags], env);
  return { status, ...JSON.parse(stdout) };
}

describe('with no GPU to ask', () => {
  needs('nvml', 'no GPU')("NVIDIA's NVML says that the driver is not loaded", () => {
    const env = { LD_LIBRARY_PATH: join(REAL, '..') };
    expect(inChild(env, ({ health }) => health())).toMatchObject({
      ok: false,
      available: false,
      reason: 'no-driver',
      mock: false,
      devices: [],
      error: { name: 'NVML_ERROR_DRIVER_NOT_LOADED', call: 'nvmlInit' },
    });
    expect(cli(['health'], env)).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(/no-driver.*Driver Not Loaded/s),
    });
  });

  needs('nvidia')("the toolkit's stub is no GPU either, and its warning stays out of the JSON", () => {
    const env = { GPU_ERRORS_NVML_LIBRARY: stubLibrary('libnvidia-ml.so') };
    expect(report(env)).toMatchObject({ status: 3, error: { hint: expect.stringContaining('stub') } });
  });

  needs('linux', 'no GPU')('a missing NVML is said to come with the driver', () => {
    expect(report({})).toMatchObject({
      status: 3,
      reason: 'no-library',
      error: { hint: expect.stringMatching(/^NVML comes with/) },
    });
  });

  test('a variable that names no file is blamed', () => {
    expect(report({ GPU_ERRORS_NVML_LIBRARY: NOWHERE }).error.hint).toMatch(/^GPU_ERRORS_NVML_LIBRARY is set/);
  });
});

withHeaders('a healthy GPU has its memory, and each of its processes once, the largest first', () => {
  const processes = [
    { pid: 20, usedMemory: 9 * GiB },
    { pid: 10, usedMemory: GiB },
    { pid: 30, usedMemory: null },
  ];
  const device = { index: 0, uuid: 'GPU-1', name: 'Test \x1b[2JGPU', totalMemory: 16 * GiB, freeMemory: 6 * GiB };
  expect(report(onStandIn())).toEqual({
    status: 0,
    ok: true,
    available: true,
    mock: false,
    devices: [{ ...device, processes, problems: [] }],
  });
  expect(cli(['health'], onStandIn()).stdout.split(/\n */)).toEqual([
    'ok    GPU 0 Test GPU (GPU-1)',
    '6.0 GiB of 16.0 GiB are free',
    'process 20 holds 9.0 GiB',
    'process 10 holds 1.0 GiB',
    'process 30 uses it',
    '',
  ]);
});

const OPTIONAL = ['Name', 'UUID', 'ComputeRunningProcesses_v3', 'TotalEccErrors', 'RemappedRows', 'FieldValues'];
const failing = (status, names) => Object.fromEntries(names.map((name) => [`nvmlDeviceGet${name}`, status]));

withHeaders.each([
  [{ ...failing(3, [...OPTIONAL, 'MemoryInfo', 'CurrentClocksThrottleReasons']), ECC: 1, CLOCKS: 8 }, []],
  [failing(4, [...OPTIONAL, 'MemoryInfo']), []],
  [failing(999, OPTIONAL), []],
  [{ FIELD_STATUS: 3, RECOVERY: 1 }, []],
  [{ CLOCKS: 0x137 }, []],
  [{ FIRST_CLOCKS: 0x8 }, []],
  [{ CLOCKS: 0x8 }, ['hardware-slowdown']],
  [{ CLOCKS: 0x48 }, ['thermal-slowdown']],
  [{ CLOCKS: 0x88 }, ['power-brake']],
  [{ ECC: 2, REMAP_PENDING: 1, RECOVERY: 1 }, ['uncorrectable-ecc', 'remap-pending', 'needs-reset']],
  [{ REMAP_FAILED: 1 }, ['remap-failed']],
  [{ RECOVERY: 2 }, ['needs-reboot']],
  [{ RECOVERY: 3 }, ['needs-drain']],
  [{ RECOVERY: 4 }, ['needs-reset']],
  [failing(16, ['MemoryInfo']), ['needs-reset']],
  [failing(15, ['HandleByIndex_v2']), ['lost']],
  [failing(15, ['RemappedRows']), ['lost']],
  [failing(999, ['HandleByIndex_v2']), ['unreachable']],
])('%j has the problems %j', (env, names) => {
  const { status, ok, devices } = report(onStandIn(env));
  const ids = devices[0].problems.map(({ id }) => id);
  expect([status, ok, ids]).toEqual([
    Math.min(names.length, 1),
    names.length === 0,
    names.map((name) => `health/${name}`),
  ]);
});

withHeaders('a lost GPU does not hide the next, and one that was not granted is left out', () => {
  expect(report(onStandIn({ COUNT: 2, nvmlDeviceGetHandleByIndex_v2: 15 })).devices).toMatchObject([
    { index: 0, name: null, totalMemory: null, problems: [{ blame: 'hardware' }] },
    { index: 1, totalMemory: 16 * GiB, problems: [] },
  ]);
  expect(report(onStandIn({ COUNT: 2, nvmlDeviceGetHandleByIndex_v2: 4 }))).toMatchObject({
    ok: true,
    devices: [{ index: 1 }],
  });
});

withHeaders.each([
  [{ COUNT: 0 }, 3, 'no-device', /the driver has no GPU/],
  [{ nvmlDeviceGetHandleByIndex_v2: 4 }, 3, 'no-device', /may use none of the 1 GPU/],
  [{ nvmlInit_v2: 18 }, 1, 'driver-mismatch', /version mismatch/],
  [{ nvmlInit_v2: 999 }, 1, 'error', /NVML_ERROR_UNKNOWN/],
  [{ CRASH: 1 }, 1, 'crashed', /killed by SIGSEGV while asking GPU 0/],
  [{ HANG: 1 }, 1, 'timeout', /timed out after 3000 ms while asking GPU 0/],
])('%j exits with %d for %s', (env, status, reason, message) => {
  expect(report(onStandIn(env), '--timeout', env.HANG ? '3000' : '60000')).toMatchObject({
    status,
    ok: false,
    available: false,
    reason,
    error: { message: expect.stringMatching(message) },
  });
});

describe('on the mock', () => {
  let gpu;
  afterEach(() => gpu.restore());

  test('the report is labelled, and a consumer card that supports little is healthy', async () => {
    const processes = [{ pid: 42, usedMemory: 3 * GiB }];
    gpu = mockGpu({ cudaDevices: [{ model: 'RTX4090' }, { model: 'H100', totalMemory: 8 * GiB, processes }] });
    expect(await health()).toMatchObject({
      ok: true,
      mock: true,
      devices: [
        { name: expect.stringContaining('4090'), problems: [] },
        { index: 1, totalMemory: 8 * GiB, freeMemory: 5 * GiB, processes },
      ],
    });
    expect(cli(['health'], gpu.env()).stdout).toMatch(/^ok +\[mock\] GPU 0.*process 42 holds 3.0 GiB/s);
  });

  test.each([
    [{ lost: true }, 'lost'],
    [{ uncorrectableEcc: true }, 'uncorrectable-ecc'],
    [{ remapPending: true }, 'remap-pending'],
    [{ thermalSlowdown: true }, 'thermal-slowdown'],
    [{ recoveryAction: 'reset' }, 'needs-reset'],
    [{ recoveryAction: 'reboot' }, 'needs-reboot'],
  ])('%j is a problem of that card alone', async (state, name) => {
    gpu = mockGpu({ cudaDevices: [{ model: 'H100' }, { model: 'H100' }] });
    gpu.setHealth(1, state);
    expect(await health()).toMatchObject({
      ok: false,
      devices: [{ problems: [] }, { problems: [{ id: `health/${name}` }] }],
    });
  });

  test.each([
    ['no-driver', 'no-library'],
    ['stub-driver', 'no-driver'],
    ['no-device', 'no-device'],
    ['driver-mismatch', 'driver-mismatch'],
  ])('the scenario %s has the reason %s', async (scenario, reason) => {
    gpu = mockGpu({ scenario });
    expect(await health()).toMatchObject({ available: false, reason, mock: scenario !== 'no-driver' });
  });
});

test('a wrong option is reported, and never rejects', async () => {
  for (const options of [null, { timeout: 5 }, { timeoutMs: 0 }])
    expect(await health(options)).toMatchObject({
      ok: false,
      reason: 'error',
      error: { hint: expect.stringMatching(/^Correct/) },
    });
  for (const value of ['5s', '0']) expect(cli(['health', '--timeout', value]).status).toBe(2);
});

describe("native/abi/nvml.h is the vendor's", () => {
  const header = readFileSync(join(root, 'native/abi/nvml.h'), 'utf8');
  const functions = [...header.matchAll(/>\s+(\w+)\{\s*"\w+"(?:,\s*"(\w+)")?\}/g)].map(([, name, symbol]) => ({
    name,
    symbol: symbol ?? name,
  }));

  withHeaders('in every function, constant and structure', () => {
    const constants = [...header.matchAll(/constexpr int (\w+) =/g)].map(([, name]) => name);
    expect(functions.length + constants.length).toBe(header.match(/^inline constexpr/gm).length);
    const structures = [...header.matchAll(/^struct (\w+) \{(.*?)^\};/gms)];
    const assertions = [
      ...functions.map(({ name }) => `SameAbi<decltype(our_${name})::Type, decltype(${name})>()`),
      ...functions.map(({ name }) => `our_${name}.symbol == SYMBOL_OF(${name})`),
      ...constants.map((name) => `our_${name} == ${name}`),
      ...structures.flatMap(([, name, body]) => [
        `sizeof(vendor::nvml::${name}) == sizeof(nvml${name}_t)`,
        ...body
          .match(/(?<=^ {2}\S+ )\w+(?=;)/gm)
          .map((field) => `offsetof(vendor::nvml::${name}, ${field}) == offsetof(nvml${name}_t, ${field})`),
      ]),
      ...Object.entries(CLOCK_REASONS).map(([name, bit]) => `nvmlClocksThrottleReason${name} == ${bit}`),
      ...Object.entries(RECOVERY_ACTIONS).map(([name, value]) => `NVML_GPU_RECOVERY_ACTION_${name} == ${value}`),
    ];
    const source = `#include <cstddef>
      #include <string_view>
      #include "same_abi.h"
      #include "abi/nvml.h"
      ${[...functions.map(({ name }) => name), ...constants].map((name) => `constexpr auto our_${name} = vendor::nvml::${name};`).join('\n')}
      #include <nvml.h>
      #define TEXT_OF(name) #name
      #define SYMBOL_OF(name) std::string_view(TEXT_OF(name))
      ${structures.map(([, name]) => `template <> constexpr bool SameAbi<vendor::nvml::${name}, nvml${name}_t>() { return true; }`).join('\n')}
      ${assertions.map((assertion) => `static_assert(${assertion});`).join('\n')}`;
    const args = [
      '-std=c++17',
      '-fsyntax-only',
      '-w',
      ...includes,
      '-Inative',
      '-Itest/fixtures/native',
      '-x',
      'c++',
      '-',
    ];
    expect([structures.length, run('c++', args, { input: source }).stderr]).toEqual([3, '']);
  });

  needs('nvml', 'compiler')('in every symbol', () => {
    const exported = new Set(succeed('nm', ['--dynamic', '--defined-only', REAL]).split(/[\s@]+/));
    expect(functions.filter(({ symbol }) => !exported.has(symbol))).toEqual([]);
  });
});
