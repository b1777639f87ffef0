// The cards that the mock plays, as CUDA, NVML and nvidia-smi show them.
const { cuda } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { PTX } = require('../lib/device/plans/kernels');
const { needs } = require('./support/machine');
const { bindMock, made } = require('./support/mock-bindings');
const { inChild, run } = require('./support/processes');

const [MIB, GIB] = [2 ** 20, 2 ** 30];
const TWO = [{ model: 'T4' }, { model: 'H100', processes: [{ pid: 4242, usedMemory: GIB }] }];

let gpu;
afterEach(() => gpu?.restore());

test.each([
  ['T4', '7.5', 15, 40, 65_536],
  ['A100', '8.0', 80, 108, 166_912],
  ['H100', '9.0', 80, 132, 232_448],
  ['rtx 4090', '8.9', 24, 128, 101_376],
  ['RTX5090', '12.0', 32, 170, 101_376],
])('the model %s has its limits, and enforces them', (model, computeCapability, gibibytes, multiprocessors, shared) => {
  gpu = mockGpu({ cudaDevices: [{ model }] });
  const [device] = cuda.devices();
  expect(device).toMatchObject({
    computeCapability,
    name: expect.stringContaining(`(mock ${model.replace('rtx ', 'RTX')})`),
  });
  expect(Math.round(device.totalMemory / GIB)).toBe(gibibytes);
  const cu = bindMock(gpu.libraryPath);
  expect([16, 97].map((attribute) => made(cu.cuDeviceGetAttribute, attribute, 0))).toEqual([multiprocessors, shared]);
  made(cu.cuCtxCreate, 0, 0);
  const kernel = made(cu.cuModuleGetFunction, made(cu.cuModuleLoadData, PTX), 'smoke');
  const launch = () => cu.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, shared, null, [null, null], null);
  const allow = (bytes) => cu.cuFuncSetAttribute(kernel, 8, bytes);
  expect([launch(), allow(shared + 1), allow(shared), launch()]).toEqual([1, 1, 0, 0]);
});

test.each([12040, '12.4', 12.4, ' 12040 '])('the driver version %j is 12.4', (driverVersion) => {
  gpu = mockGpu({ driverVersion });
  expect(cuda.driverVersion()).toBe(12040);
});

describe('CUDA_VISIBLE_DEVICES', () => {
  const models = ({ cuda: driver }) => driver.devices().map(({ name }) => /mock (\w+)/.exec(name)[1]);

  test.each([
    ['1', ['H100']],
    ['1, 0', ['H100', 'T4']],
    ['0,7,1', ['T4']],
    ['GPU-0167', ['H100']],
    ['', { code: 100 }],
    ['-1', { code: 100 }],
  ])('of a child is honoured where it is %j', (CUDA_VISIBLE_DEVICES, expected) => {
    gpu = mockGpu({ cudaDevices: TWO });
    expect(inChild({ ...gpu.env(), CUDA_VISIBLE_DEVICES }, models)).toMatchObject(expected);
  });

  test("that the mock's creator inherited is ignored, by its children too", () => {
    const counts = inChild({ CUDA_VISIBLE_DEVICES: '' }, async ({ cuda: driver, probe }) => {
      const mock = require('gpu-errors/mock').mockGpu({ cudaDevices: [{}, {}] });
      const script = "require('gpu-errors').cuda.devices().length";
      const inChildWith = (more) =>
        Number(
          require('node:child_process').execFileSync(process.execPath, ['-p', script], {
            env: { ...process.env, ...mock.env(), ...more },
          }),
        );
      return [
        driver.devices().length,
        (await probe()).cuda.devices.length,
        inChildWith(),
        inChildWith({ CUDA_VISIBLE_DEVICES: '0' }),
      ];
    });
    expect(counts).toEqual([2, 2, 2, 1]);
  });
});

describe('NVML', () => {
  function start() {
    gpu = mockGpu({ cudaDevices: TWO });
    const api = bindMock(gpu.libraryPath);
    api.nvmlInit();
    const device = [0];
    api.nvmlDeviceGetHandleByIndex(1, device);
    return { ...api, device: device[0] };
  }

  test("shows CUDA's allocations beside those of other programs, which CUDA cannot have", () => {
    const api = start();
    api.cudaSetDevice(1);
    made(api.cudaMalloc, MIB);
    const [memory, count, processes] = [[0, 0, 0], [2], Buffer.alloc(48)];
    api.nvmlDeviceGetMemoryInfo(api.device, memory);
    api.nvmlDeviceGetComputeRunningProcesses(api.device, count, processes);
    const rows = [0, 24].map((at) => [processes.readUInt32LE(at), Number(processes.readBigUInt64LE(at + 8))]);
    expect(rows).toEqual([
      [4242, GIB],
      [process.pid, MIB],
    ]);
    expect([memory[2], api.cudaMalloc([0], memory[1] + 1), api.cudaMalloc([0], memory[1])]).toEqual([GIB + MIB, 2, 0]);
  });

  test('loses a GPU for CUDA too, and only that one', () => {
    const api = start();
    api.cudaSetDevice(1);
    gpu.setHealth(1, { lost: true });
    const onLost = [
      api.nvmlDeviceGetTemperature(api.device, 0, [0]),
      api.cudaMalloc([0], 8),
      api.cuCtxCreate([0], 0, 1),
    ];
    expect([...onLost, api.cudaSetDevice(0), api.cudaMalloc([0], 8)]).toEqual([15, 999, 999, 0, 0]);
    gpu.setHealth(1, { lost: false });
    expect(api.nvmlDeviceGetTemperature(api.device, 0, [0])).toBe(0);
  });
});

describe('nvidia-smi', () => {
  const smi = (...args) => run('nvidia-smi', args, { env: gpu.env() });
  const query = (fields, ...more) => smi(`--query-gpu=${fields}`, '--format=csv,noheader,nounits', ...more).stdout;
  const onLinux = needs('linux');

  onLinux('lists the cards, their processes and an overview', () => {
    gpu = mockGpu({ cudaDevices: TWO, driverVersion: 12040 });
    expect(smi('-L').stdout).toMatch(
      /^GPU 0: Tesla T4 \(mock T4\) \(UUID: GPU-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\)\nGPU 1: .*\n$/,
    );
    expect(smi('--query-gpu=index, memory.used,fan.speed,compute_cap', '--format=csv').stdout).toBe(
      'index, memory.used [MiB], fan.speed [%], compute_cap\n0, 0 MiB, [N/A], 7.5\n1, 1024 MiB, [N/A], 9.0\n',
    );
    expect(query('index', '-i', '0000:c1:00.0')).toBe('1\n');
    expect(smi('-i', '0,5').status).toBe(6);
    expect(query('memory.total,power.limit', '-i', '1')).toBe('81559, 700.00\n');
    expect(smi('--query-compute-apps', 'pid,used_memory', '--format', 'csv').stdout).toBe(
      'pid, used_gpu_memory [MiB]\n4242, 1024 MiB\n',
    );
    expect(smi().stdout).toMatch(
      /Driver Version: 550\.\d+ +CUDA Version: 12\.4\n.*mock H100.*process 4242 uses 1024 MiB/s,
    );
  });

  onLinux('shows the health that was set', () => {
    gpu = mockGpu({ cudaDevices: [{ model: 'A100' }, { model: 'RTX4090' }] });
    const fields =
      'ecc.errors.uncorrected.volatile.total,remapped_rows.pending,clocks_throttle_reasons.hw_thermal_slowdown,gpu_recovery_action';
    expect(query(fields)).toBe('0, No, Not Active, None\n[N/A], [N/A], Not Active, None\n');
    gpu.setHealth(0, { uncorrectableEcc: 2, remapPending: true });
    gpu.setHealth(0, { thermalSlowdown: true, recoveryAction: 'reboot' });
    gpu.setHealth(1, { lost: true });
    expect(query(fields, '--id=0')).toBe('2, Yes, Active, Reboot\n');
    expect(smi('-L')).toMatchObject({
      status: 15,
      stdout: expect.stringMatching(/^Unable to .* GPU1: .*GPU is lost\nGPU 0/),
    });
  });

  onLinux.each([
    ['driver-mismatch', 18, /^Failed to initialize NVML: Driver\/library version mismatch\nNVML library version: 595/],
    ['no-device', 6, /^No devices were found\n$/],
    ['stub-driver', 9, /couldn't communicate with the NVIDIA driver/],
  ])('fails in the scenario %s', (scenario, status, message) => {
    gpu = mockGpu({ scenario });
    expect(smi()).toMatchObject({ status, stdout: expect.stringMatching(message) });
  });

  onLinux.each([
    [['-q'], /option "-q" is not simulated/],
    [['--query-gpu=memory.totl', '--format=csv'], /nearest are memory\.total/],
    [['--query-gpu=name'], /needs --format=csv/],
    [['--query-gpu=name', '--format=xml'], /Unknown format "xml"/],
    [['-i'], /-i needs a value/],
  ])('refuses %j', (args, message) => {
    gpu = mockGpu();
    expect(smi(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});

test.each([
  [() => mockGpu({ cudaDevices: [{ model: 'H10' }] }), /Unknown GPU model "H10". Did you mean H100/],
  [() => mockGpu({ driverVersion: 550 }), /such as 12040 or '12.4', but got 550/],
  [() => mockGpu({ cudaDevices: [{ processes: [{ pid: 1 }] }] }), /usedMemory must be a whole number/],
  [() => mockGpu({ cudaDevices: [{ totalMemory: 9, processes: [{ pid: 1, usedMemory: 10 }] }] }), /has only 9/],
  [() => gpu.setHealth(0, { thermalSlowdwn: true }), /Did you mean thermalSlowdown/],
  [() => gpu.setHealth(0, { recoveryAction: 'rebot' }), /Did you mean reboot/],
  [() => gpu.setHealth(1, { lost: true }), /has 1 CUDA device\(s\), and none with the index 1/],
])('%s is refused', (attempt, message) => {
  gpu = mockGpu();
  expect(attempt).toThrow(message);
});
