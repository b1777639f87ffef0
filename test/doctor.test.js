const { mkdirSync, symlinkSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { CudaException } = require('gpu-errors');
const { diagnose } = require('../lib/doctor');
const { Loader } = require('../lib/doctor/loader');
const { readMachine } = require('../lib/doctor/machine');
const { driverThat, scratch, sharedLibrary, truncatedLibrary } = require('./support/files');
const { icd, needs, stubLibrary, vendor } = require('./support/machine');
const { cli, SEARCH } = require('./support/processes');

const byId = (checks) => Object.fromEntries(checks.map((check) => [check.id, check]));
const says = (status, pattern) => ({ status, summary: expect.stringMatching(pattern) });

function doctor(env) {
  const { status, stdout } = cli(['doctor', '--json'], { ...SEARCH, ...env });
  const { ok, checks } = JSON.parse(stdout);
  expect(checks.filter((check) => /warn|fail/.test(check.status) && !check.fix)).toEqual([]);
  expect(status).toBe(ok ? 0 : 1);
  return { ok, ...byId(checks) };
}

describe('on this machine', () => {
  needs('pocl', 'no GPU')('no GPU at all is a plain finding', () => {
    expect(doctor({ OCL_ICD_VENDORS: icd.pocl })).toMatchObject({
      ok: true,
      cuda: says('ok', /Not available/),
      opencl: says('ok', /libOpenCL/),
      'opencl-icd': says('ok', /libpocl/),
    });
  });

  needs('nvidia', 'no GPU')('libraries are named with version and place', () => {
    const { libraries, cuda } = doctor({ LD_LIBRARY_PATH: dirname(vendor.driver), CUDA_PATH: vendor.prefix });
    expect(libraries.summary).toMatch(/CUDA driver 595\.45\.04: .*cuda-compat.*\n(.*\n)*cuSPARSE 12\.7\.9/);
    expect(cuda.summary).toMatch(/CUDA_ERROR_NO_DEVICE.*CUDA 13\.2/);
  });

  needs('nvidia')('a stub that shadows the driver is named with the driver that it hides', () => {
    const folder = scratch();
    symlinkSync(stubLibrary('libcuda.so'), join(folder, 'libcuda.so.1'));
    expect(doctor({ LD_LIBRARY_PATH: `${folder}:${dirname(vendor.driver)}` })).toMatchObject({
      ok: false,
      'stub-library': says('fail', /is the toolkit's stub.*hides .*cuda-compat/),
    });
  });

  needs('compiler')('a driver that is truncated is named, and does not take the doctor down', () => {
    const path = truncatedLibrary(join(scratch(), 'libcuda.so.1'));
    expect(doctor({ LD_LIBRARY_PATH: dirname(path) })).toMatchObject({
      cuda: says('fail', /SIGBUS/),
      libraries: { status: 'fail', summary: `Truncated: ${path}` },
    });
  });

  needs('pocl', 'compiler')('ICD files that point nowhere, or at a damaged library, are named', () => {
    const cut = truncatedLibrary(join(scratch(), 'libcut.so'));
    const folder = scratch({ 'gone.icd': 'libgone.so.1\r\n', 'empty.icd': '', 'cut.icd': cut });
    expect(doctor({ OCL_ICD_VENDORS: folder })['opencl-icd']).toMatchObject(
      says(
        'fail',
        /cut\.icd .* truncated\n.*empty\.icd is empty.*\n.*gone\.icd names libgone\.so\.1, which is not there/,
      ),
    );
  });

  test.each([
    [{ CUDA_VISIBLE_DEVICES: '' }, 'visible-devices', /empty, which hides every GPU/],
    [{ CUDA_VISIBLE_DEVICES: '-1' }, 'visible-devices', /"-1", which hides every GPU/],
    [{ GPU_ERRORS_CUDA_LIBRARY: join(__dirname, 'gone') }, 'settings', /No such file.*: GPU_ERRORS_CUDA_LIBRARY/],
    [{ GPU_ERRORS_CUDA_LIB: 'libcuda.so' }, 'settings', /Not read by this package: GPU_ERRORS_CUDA_LIB=/],
    [{ GPU_ERRORS_MOCK: 'always' }, 'settings', /The mock stands in/],
  ])('%j is pointed out', (env, id, summary) => {
    expect(doctor(env)[id]).toMatchObject(says(expect.stringMatching(/warn|fail/), summary));
  });

  needs('compiler')("the text for a bug report leaves out the user's home folder", () => {
    const HOME = scratch();
    const { stdout } = cli(['doctor'], { HOME, GPU_ERRORS_CUDA_LIBRARY: driverThat('return 803;', HOME) });
    expect(stdout).toMatch(/^fail +cuda +.*DRIVER_MISMATCH.*~\/libcuda.so.1.*\n +Fix: /m);
    expect(stdout).not.toContain(HOME);
  });
});

describe('on a machine that is laid out in a folder', () => {
  const GPU = { 'sys/bus/pci/devices/0/vendor': '0x10de\n', 'sys/bus/pci/devices/0/class': '0x030200\n' };
  const MODULE = { 'proc/driver/nvidia/version': 'NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.54.15  Tue\n' };
  const NODES = { 'dev/nvidiactl': '', 'dev/nvidia-uvm': '', 'dev/nvidia0': '' };
  const HOST = { ...GPU, ...MODULE, ...NODES };
  const works = { available: true, mock: false, devices: [{ name: 'A GPU' }], driverVersion: 12040 };
  const fails = { available: false, mock: false, devices: [], reason: 'no-device', error: new CudaException(100) };

  const saved = { ...process.env };
  afterEach(() => {
    process.env = { ...saved };
  });

  function examine(files, libraries, cuda, change = () => {}) {
    const root = scratch(files);
    const folder = join(root, 'lib');
    mkdirSync(folder);
    for (const [name, file] of Object.entries(libraries))
      symlinkSync(sharedLibrary(join(folder, file)), join(folder, name));
    process.env = { ...saved, LD_LIBRARY_PATH: folder, NVIDIA_VISIBLE_DEVICES: '', KUBERNETES_SERVICE_HOST: '' };
    const machine = readMachine(root, new Loader());
    machine.libraries = machine.libraries.filter(({ path }) => path.startsWith(folder));
    change(machine);
    return byId(diagnose({ machine, probe: { cuda, opencl: works } }));
  }

  const driver = (version) => ({ 'libcuda.so.1': `libcuda.so.${version}` });
  const runtime = (version) => ({ [`libcudart.so.${version.split('.')[0]}`]: `libcudart.so.${version}` });

  needs('compiler').each([
    [
      'a driver library newer than the module',
      HOST,
      driver('560.35.03'),
      fails,
      'kernel-module',
      says('fail', /550\.54\.15, but .* 560\.35\.03/),
    ],
    [
      'a compatibility library that works',
      HOST,
      driver('560.35.03'),
      works,
      'kernel-module',
      says('ok', /work together/),
    ],
    ['a GPU without its module', GPU, {}, fails, 'kernel-module', says('fail', /not loaded/)],
    ['a GPU that CUDA does not see', HOST, {}, fails, 'cuda', says('fail', /has an NVIDIA GPU, but/)],
    [
      'a toolkit a major version too new',
      HOST,
      runtime('13.0.88'),
      works,
      'toolkit-version',
      says('fail', /12\.4, .* 13\.0/),
    ],
    [
      'a toolkit a minor version too new',
      HOST,
      runtime('12.8.90'),
      works,
      'toolkit-version',
      says('warn', /PTX does not load/),
    ],
    [
      'a missing device node',
      { ...GPU, ...MODULE, 'dev/nvidiactl': '' },
      {},
      fails,
      'device-nodes',
      says('fail', /nvidia-uvm, \/dev\/nvidia0/),
    ],
    [
      'a container without the GPU',
      { ...GPU, ...MODULE, '.dockerenv': '' },
      {},
      fails,
      'container',
      says('fail', /started without it/),
    ],
    ['a container with the GPU', { ...HOST, '.dockerenv': '' }, {}, works, 'container', says('ok', /given a GPU/)],
  ])('%s is found', (_, files, libraries, cuda, id, verdict) => {
    expect(examine(files, libraries, cuda)[id]).toMatchObject(verdict);
  });

  needs('compiler')('a healthy one has no complaint', () => {
    const checks = Object.values(examine(HOST, { ...driver('550.54.15'), ...runtime('12.4.127') }, works));
    expect(checks.filter(({ status }) => status === 'warn' || status === 'fail')).toEqual([]);
  });

  // Root may open anything, so the refusal is put in by hand.
  needs('linux')('a device node that the user may not open is found', () => {
    const deny = (machine) => Object.assign(machine.deviceNodes[0], { error: 'EACCES' });
    expect(examine(HOST, {}, fails, deny)['device-nodes']).toMatchObject(says('fail', /may not open/));
  });

  test('elsewhere than on Linux, those checks say that they skipped', () => {
    expect(byId(diagnose({ probe: { cuda: works, opencl: works } }))['kernel-module']).toMatchObject(
      says('skip', /Linux only/),
    );
  });
});
