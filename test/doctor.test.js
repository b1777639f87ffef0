const { symlinkSync } = require('node:fs');
const { basename, dirname, join } = require('node:path');
const { CLError, CudaException } = require('../lib');
const { reasonOf } = require('../lib/device/reason');
const { diagnose } = require('../lib/doctor');
const { LinuxLoader } = require('../lib/doctor/linux-loader');
const { readMachine } = require('../lib/doctor/machine');
const { broken, healthy } = require('./fixtures/machines');
const { calling, versioned } = require('./support/binaries');
const { driverThat, scratch, sharedLibrary, truncatedLibrary } = require('./support/files');
const { icd, needs, stubLibrary, vendor } = require('./support/machine');
const { cli, NOWHERE, SEARCH } = require('./support/processes');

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
      cuda: says('ok', /^CUDA is not installed, which is fine unless you need it/),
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

  needs('pocl', 'compiler')('an ICD whose library needs a newer libstdc++ is named', () => {
    const future = versioned(join(scratch(), 'future.so'), 'libstdc++.so.6', { 'GLIBCXX_3.4.99': ['newer'] });
    const folder = scratch({ 'new.icd': calling(join(scratch(), 'libnew.so'), future, ['newer']) });
    expect(doctor({ OCL_ICD_VENDORS: folder })).toMatchObject({
      ok: false,
      'opencl-icd': says(
        'fail',
        /needs a newer libstdc\+\+\.so\.6.*lacks GLIBCXX_3\.4\.99, and ends at GLIBCXX_3\.4\.\d+$/,
      ),
    });
  });

  needs('compiler')('the text begins with what works and what does not', () => {
    const env = { GPU_ERRORS_CUDA_LIBRARY: driverThat('return 803;'), GPU_ERRORS_VULKAN_LIBRARY: NOWHERE };
    expect(cli(['doctor'], env).stdout).toMatch(/^Broken: CUDA\. Not available: OpenCL, Vulkan\.\n/);
    const { stdout } = cli(['doctor'], { GPU_ERRORS_MOCK: 'always', GPU_ERRORS_VULKAN_LIBRARY: NOWHERE });
    expect(stdout).toMatch(/^Works: CUDA \(mock\), OpenCL \(mock\)\. Not available: Vulkan\.\n/);
    expect(stdout).not.toContain('Plugin]');
  });

  needs('compiler')('--timeout ends the wait for a driver that hangs', () => {
    const { stdout } = cli(['doctor', '--timeout', '500'], {
      GPU_ERRORS_CUDA_LIBRARY: driverThat('for (;;) pause();'),
    });
    expect(stdout).toMatch(/^fail +cuda +CUDA does not work: .*timed out after 500 ms/m);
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
  const absent = { available: false, mock: false, devices: [], reason: 'no-platform', error: new CLError(-1001) };
  const works = { available: true, mock: false, devices: [{ name: 'A GPU' }], driverVersion: 12040 };
  const failsWith = (status) => {
    const error = new CudaException(status, { call: 'cuInit' });
    return { ...works, available: false, devices: [], reason: reasonOf(error), error };
  };

  const saved = { ...process.env };
  afterEach(() => {
    process.env = { ...saved };
  });

  function examine({ files, libraries = {}, closed = {}, cuda }) {
    const root = scratch(files);
    const links = Object.entries(libraries).map(([path, file]) => {
      const link = join(root, path);
      const real = sharedLibrary(join(dirname(link), file));
      if (real !== link) symlinkSync(real, link);
      return link;
    });
    const searched = links.map(dirname).filter((folder) => !folder.includes('/venv/'));
    process.env = { LD_LIBRARY_PATH: searched.join(':'), VIRTUAL_ENV: join(root, 'venv') };
    const machine = readMachine(root, new LinuxLoader());
    machine.libraries = machine.libraries.filter(({ path }) => path.startsWith(root));
    // Root may open anything, so the refusals are put in here.
    for (const node of machine.deviceNodes) node.error ??= closed[basename(node.path)];
    return diagnose({ machine, probe: { cuda: cuda ? failsWith(cuda) : works, opencl: absent, vulkan: absent } });
  }

  function expectVerdicts(machine) {
    const checks = examine(machine).filter(({ id, status }) => /warn|fail/.test(status) || id in machine.verdicts);
    expect(
      Object.fromEntries(
        checks.map(({ id, status, summary, fix }) => [id, [status, fix ? `${summary}\n${fix}` : summary]]),
      ),
    ).toEqual(
      Object.fromEntries(
        Object.entries(machine.verdicts).map(([id, [status, text]]) => [id, [status, expect.stringMatching(text)]]),
      ),
    );
    return checks.some(({ status }) => status === 'fail');
  }

  needs('compiler', 'no GPU').each(Object.keys(healthy))('%s does not fail', (name) => {
    expect(expectVerdicts(healthy[name])).toBe(false);
  });

  needs('compiler', 'no GPU').each(Object.keys(broken))('%s fails, for that cause alone', (name) => {
    expect(expectVerdicts(broken[name])).toBe(true);
  });

  test.each([3, 34, 100, 303, 802, 803, 804, 999])(
    'the fix for status %d does not send the user to the doctor',
    (status) => {
      const { fix } = byId(diagnose({ probe: { cuda: failsWith(status), opencl: absent, vulkan: absent } })).cuda;
      expect(fix).toMatch(/^[A-Z].{30,}\.$/);
      expect(fix).not.toContain('doctor');
    },
  );

  test('the rest of a sentence that names the doctor stays', () => {
    const opencl = { ...absent, error: new CLError(-1) };
    const { fix } = byId(diagnose({ probe: { cuda: works, opencl, vulkan: absent } })).opencl;
    expect(fix).toContain('If `clinfo -l` shows no GPU either, install');
  });

  test('elsewhere than on Linux, those checks say that they skipped', () => {
    expect(byId(diagnose({ probe: { cuda: works, opencl: works, vulkan: works } }))['kernel-module']).toMatchObject(
      says('skip', /Linux only/),
    );
  });
});
