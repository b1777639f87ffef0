// "Will it run on that GPU?": the fat binaries that the scan reads, and its verdicts on them.
const { cpSync } = require('node:fs');
const { join } = require('node:path');
const { doctor } = require('gpu-errors');
const { targetsOf } = require('../lib/doctor/scan/fat-binary');
const { readNativeFile } = require('../lib/doctor/scan/native-file');
const { dll, fatBinary, imitatedDriver, llamaBuild, needing, withGpuCode } = require('./support/binaries');
const { scratch } = require('./support/files');
const { needs, vendor } = require('./support/machine');
const { cli, succeed } = require('./support/processes');

const tool = (name) => join(vendor.root, 'nvcc13/bin', name);
const verdictsIn = ({ checks }) => checks.filter(({ id }) => id === 'compatibility');
const textOf = ({ status, summary, fix = '' }) => `${status}: ${summary}\n${fix}`;

async function verdictOn(scan, capability, driver) {
  const report = await doctor({ scan, capability, driver });
  const verdicts = verdictsIn(report);
  expect(report.ok).toBe(verdicts.every(({ status }) => status !== 'fail'));
  return verdicts.map(textOf).join('\n');
}

/** How many cubins and PTX files there are for each target. */
function listed(path) {
  const counts = {};
  for (const { images, count } of readNativeFile(path, true).modules) {
    for (const { kind, sm, suffix } of images) {
      const key = `${kind} sm_${sm}${suffix}`;
      counts[key] = (counts[key] ?? 0) + count;
    }
  }
  return counts;
}

/** The same from cuobjdump. Its -lelf leaves the f out of a cubin's name, so its headers are read. */
function dumped(file) {
  // cuobjdump for Linux does not open a DLL, so it gets the section as binutils cuts it out.
  const path = file.endsWith('.dll') ? join(scratch(), 'section.fatbin') : file;
  if (path !== file) succeed('objcopy', ['-O', 'binary', '-j', '.nv_fatb', file, path]);
  const counts = {};
  for (const [, kind, target] of succeed(tool('cuobjdump'), [path]).matchAll(
    /^Fatbin (elf|ptx) code:\n=+\narch = (\w+)/gm,
  )) {
    const key = `${kind === 'elf' ? 'cubin' : kind} ${target}`;
    counts[key] = (counts[key] ?? 0) + 1;
  }
  return counts;
}

describe("node-llama-cpp's builds", () => {
  needs('llama-builds', 'nvcc13', 'objcopy').each([
    'linux-x64-cuda/bins/linux-x64-cuda/libggml-cuda.so',
    'linux-x64-cuda-ext/bins/linux-x64-cuda/fallback/libggml-cuda.so',
    'win-x64-cuda/bins/win-x64-cuda/ggml-cuda.dll',
  ])('the architectures of %s agree with cuobjdump', (file) => {
    const ours = listed(llamaBuild(file));
    expect(Object.keys(ours).length).toBeGreaterThan(5);
    expect(ours).toEqual(dumped(llamaBuild(file)));
  });

  needs('llama-builds').each([
    ['7.5', 1, /^fail.*Needs driver 590\.44 or later/s],
    ['8.9', 0, /^ok.*Runs on compute capability 8\.9 with driver 580\n/s],
    ['6.1', 1, /^fail.*Has no code for compute capability 6\.1.*CUDA 12\.9 or older/s],
  ])('capability %s on driver 580 exits %d, whatever this machine lacks', (capability, status, text) => {
    const args = ['--scan', llamaBuild('linux-x64-cuda'), '--capability', capability, '--driver', '580'];
    const result = cli(['doctor', '--json', ...args], { GPU_ERRORS_CUDA_LIBRARY: '/no/such/driver' });
    expect([result.status, ...verdictsIn(JSON.parse(result.stdout)).map(textOf)]).toEqual([
      status,
      expect.stringMatching(text),
    ]);
  });

  needs('llama-builds')('the CUDA 12 build excuses the CUDA 13 one on Linux, and not the one for Windows', async () => {
    const statuses = async (capability, driver) =>
      verdictsIn(await doctor({ scan: llamaBuild(), capability, driver })).map(({ status }) => status);
    expect(await statuses('6.1', '550.54')).toEqual(['ok', 'warn', 'fail']);
    expect(await statuses('6.1', '535')).toEqual(['fail', 'fail', 'fail']);
  });
});

describe("nvcc's output", () => {
  const KERNEL = '__global__ void twice(int *x) { *x *= 2; }';
  const nvcc = (output, ...args) => {
    const cwd = scratch({ 'kernel.cu': KERNEL });
    succeed(tool('nvcc'), ['-ccbin', 'g++', '-Xcompiler', '-fPIC', 'kernel.cu', '-o', output, ...args], { cwd });
    return join(cwd, output);
  };
  const targets = (...names) => names.map((name) => `-gencode=arch=compute_${name},code=[sm_${name},compute_${name}]`);

  needs('nvcc13', 'compiler').each([
    ['--no-compress'],
    ['-Xfatbin=-compress-all', '--compress-mode=speed'],
    ['--compress-mode=size'],
  ])('with plain, a and f targets and %s agrees with cuobjdump', async (...flags) => {
    const library = nvcc('libk.so', '-shared', ...targets('75', '90a', '100f'), ...flags);
    expect(listed(library)).toEqual(dumped(library));
    expect(targetsOf(readNativeFile(library, true).modules, 'cubin')).toEqual(['sm_75', 'sm_90a', 'sm_100f']);
    // The module that nvcc adds when it links has no PTX, and no kernel that could miss it.
    expect(await verdictOn(library, '12.0', '595')).toMatch(/^ok.*compiles its PTX/s);
    expect(await verdictOn(library, '12.0', '590')).toMatch(/^fail.*Needs driver 595/s);
  });

  needs('nvcc13', 'compiler')('a link for the default architecture adds no code for it', async () => {
    const object = nvcc('kernel.o', '-c', '-gencode=arch=compute_86,code=sm_86');
    const library = join(scratch(), 'libk.so');
    succeed(tool('nvcc'), ['-ccbin', 'g++', '-shared', object, '-o', library]);
    expect(Object.keys(listed(library)).sort()).toEqual(['cubin sm_75', 'cubin sm_86']);
    expect(await verdictOn(library, '7.5', '580')).toMatch(/^fail.*Has no code/s);
    expect(await verdictOn(library, '8.6', '580')).toMatch(/^ok/);
    // Its runtime is static and it has no PTX, so only the cubin shows the toolkit.
    expect(await verdictOn(library, '8.6', '575')).toMatch(/^fail.*built for CUDA 13/s);
  });
});

needs('nvidia').each(['7.5', '8.6', '9.0', '12.0'])(
  "NVIDIA's own libraries all pass on capability %s",
  async (capability) => {
    const verdicts = verdictsIn(await doctor({ scan: vendor.prefix, capability, driver: '580' }));
    expect(verdicts.length).toBeGreaterThan(10);
    expect(verdicts.filter(({ status }) => status !== 'ok')).toEqual([]);
  },
);

test.each([
  ['a cubin runs on a higher minor', ['sm_80'], '8.9', '550', /^ok/],
  ['and not on a lower one', ['sm_86'], '8.0', '550', /^fail.*no code.*CMAKE_CUDA_ARCHITECTURES=80/s],
  ['nor on another major', ['sm_86'], '9.0', '550', /^fail.*no code/s],
  ['an a target runs on its capability', ['sm_120a@1.8'], '12.0', '580', /^ok/],
  ['and on no other, even as PTX', ['sm_120a@1.8 ptx_120a@9.0'], '12.1', '580', /^fail.*no code/s],
  ['an f target runs in its family', ['sm_100f@1.8'], '10.3', '580', /^ok/],
  ['and not outside it, even as PTX', ['ptx_100f@9.0'], '12.0', '580', /^fail.*no code/s],
  ['PTX runs on any later GPU', ['ptx_50@8.4'], '12.0', '570', /^ok.*compiles its PTX/s],
  ['with the driver of its toolkit', ['ptx_75@8.4'], '8.6', '550.54', /^ok/],
  ['and not one release before', ['ptx_75@8.4'], '8.6', '550.40.07', /^fail.*driver 550\.54 or later/s],
  ['a bare branch is its newest release', ['ptx_75@8.4'], '8.6', '550', /^ok/],
  ['a driver for Windows counts too', ['ptx_75@8.4'], '8.6', '551.61', /^ok/],
  ['PTX 8.7 is CUDA 12.8', ['ptx_75@8.7'], '8.6', '565', /^fail.*570\.26.*CUDA 12\.8/s],
  ['a cubin needs only a driver of its major version', ['sm_86 ptx_86@8.7'], '8.6', '525', /^ok/],
  ['and does need that', ['sm_86 ptx_86@8.7'], '8.6', '470', /^fail.*525\.60.*built for CUDA 12/s],
  ['Zstandard needs a driver for 12.4', ['sm_86@1.7z ptx_86@8.7z'], '8.6', '535', /^fail.*550\.54.*Zstandard/s],
  ['the driver must know the GPU', ['ptx_75@8.4'], '12.0', '550', /^fail.*do not know that GPU.*570\.26 or later\.$/s],
  ['PTX beyond the table fails on a known driver', ['ptx_75@9.9'], '8.6', '595', /^fail.*driver for CUDA 13\.9/s],
  ['and is left open on an unknown one', ['ptx_75@9.9'], '8.6', '700', /^warn.*does not know driver 700/s],
  ['a toolkit that does not show is not guessed', ['sm_80'], '8.0', '470', /^warn.*Does not say which CUDA/s],
  ['nor is an unknown kind of code', ['sm_80 other_90'], '9.0', '550', /^warn.*not known here/s],
  ['code for the linker does not run', ['sm_80 lto_90'], '9.0', '550', /^fail.*no code/s],
  ['one module without code is a warning', ['sm_75 sm_86', 'sm_86'], '7.5', '550', /^warn.*in 1 of its 2 modules/s],
  ['unless it is for one architecture', ['sm_75 sm_90', 'sm_90a'], '7.5', '550', /^ok/],
  ['and so is one that needs a newer driver', ['sm_86', 'ptx_80@8.7'], '8.6', '550', /^warn.*Some of its kernels/s],
  ['without a driver, the oldest is named', ['ptx_75@9.1'], '7.5', undefined, /^ok.*with driver 590\.44 or later/s],
  ['without a GPU, the driver is judged', ['sm_86 ptx_75@9.1'], undefined, '575', /^fail.*Needs driver 580/s],
  ['with what other GPUs would need', ['sm_86 ptx_75@9.1'], undefined, '580', /^ok.*without a cubin.*590\.44/s],
])('%s: %j on %s with %s', async (_, containers, capability, driver, text) => {
  const folder = scratch({ 'kernels.dll': dll({ code: fatBinary(...containers) }) });
  expect(await verdictOn(folder, capability, driver)).toMatch(text);
});

test('a file without kernels is judged by the CUDA libraries that it names', async () => {
  const folder = scratch({ 'addon.node': dll({ imports: ['cublas64_13.dll'] }) });
  expect(await verdictOn(folder, '8.6', '580')).toMatch(/^ok.*That machine also needs cublas64_13\.dll/s);
  expect(await verdictOn(folder, '8.6', '575')).toMatch(/^fail.*Needs driver 580/s);
  expect(await verdictOn(folder, '6.1', '580')).toMatch(/^fail.*CUDA 13 has no code for compute capability 6\.1/s);
});

test('a folder without CUDA code is not called ok', async () => {
  expect(await verdictOn(scratch(), '8.6')).toMatch(/^warn: No CUDA code was found/);
});

describe('on this machine', () => {
  function onMachine(macros, containers) {
    const folder = scratch({ 'other.dll': dll({ code: fatBinary('sm_50') }) });
    withGpuCode(join(folder, 'addon.node'), fatBinary(...containers));
    const env = macros ? { GPU_ERRORS_CUDA_LIBRARY: imitatedDriver(macros) } : {};
    const [own, foreign] = verdictsIn(JSON.parse(cli(['doctor', '--json', '--scan', folder], env).stdout));
    expect(textOf(foreign)).toMatch(/^skip: other\.dll, for win32 x64.*cubins for sm_50/s);
    return textOf(own);
  }

  needs('compiler').each([
    [{ CAPABILITIES: 86, CUDA_VERSION: 13000 }, /^ok.*Runs on Imitation 0 \(compute capability 8\.6\)/s],
    [{ CAPABILITIES: 75, CUDA_VERSION: 13000 }, /^fail.*Needs driver 590\.44.*supports CUDA 13\.0/s],
    [{ CAPABILITIES: 75, CUDA_VERSION: 13010 }, /^ok/],
    [
      { CAPABILITIES: [61, 86], CUDA_VERSION: 13000 },
      /^warn.*no code for Imitation 0.*Runs on Imitation 1.*CUDA_VISIBLE/s,
    ],
    [undefined, /^skip.*--capability.*cubins for sm_86; PTX for sm_75/s],
  ])('the GPUs and the driver %j are asked', (macros, text) => {
    expect(onMachine(macros, ['sm_86@1.8 ptx_75@9.1'])).toMatch(text);
  });

  needs('compiler')('an answer for the mock says so', () => {
    const library = withGpuCode(join(scratch(), 'addon.node'), fatBinary('ptx_50@7.0'));
    const { stdout } = cli(['doctor', '--scan', library], { GPU_ERRORS_MOCK: 'always' });
    expect(stdout).toMatch(/^ok +compatibility +\[mock\] addon\.node/m);
  });

  needs('compiler')('a build that loads and has no code for the GPU does not excuse one that does not load', () => {
    const folder = scratch({ 'package.json': '{ "name": "x" }' });
    withGpuCode(join(folder, 'cuda12/addon.node'), fatBinary('sm_75'));
    cpSync(needing(join(scratch(), 'addon.node'), ['libcublas.so.77']), join(folder, 'cuda13/addon.node'));
    const statusOn = (CAPABILITIES) =>
      cli(['doctor', '--scan', folder], {
        GPU_ERRORS_CUDA_LIBRARY: imitatedDriver({ CAPABILITIES }),
        GPU_ERRORS_CUSPARSE_LIBRARY: undefined,
        GPU_ERRORS_OPENCL_LIBRARY: undefined,
      }).stdout.match(/^(\w+) +scan +x needs libcublas/m)[1];
    expect([statusOn(75), statusOn(86)]).toEqual(['warn', 'fail']);
  });
});

describe('the capability and the driver', () => {
  const summaryFor = async (options) => (await doctor({ scan: scratch(), ...options })).summary;

  test.each([
    ...['7.5', '75', 'sm_75', ' SM_75\r\n', 7.5, 75].map((typed) => [typed, '7.5']),
    ...['12.0', '120', 'sm_120', 12].map((typed) => [typed, '12.0']),
  ])('%j is capability %s', async (capability, meant) => {
    expect(await summaryFor({ capability })).toContain(`compute capability ${meant},`);
  });

  test.each([
    ['580', '580'],
    [' 580.65.06\n', '580.65.06'],
    ['550.54', '550.54'],
    [525.6, '525.60'],
  ])('%j is driver %s', async (driver, meant) => {
    expect(await summaryFor({ driver })).toContain(`driver ${meant},`);
  });

  test.each(['', '7', '12', '7,5', '7.50', 'sm_7.5', 'sm_90a', 'T4', '580', '4090', '-75', null, true, ['7.5']])(
    'the capability %j is refused with an example',
    (capability) => expect(summaryFor({ capability })).rejects.toThrow(/such as 7\.5, 75 or sm_75, but got/),
  );

  test.each(['', '12.4', '13', 'latest', '580.', '580.65.06.1', '5806506', '32.0.15.6094', null])(
    'the driver %j is refused with an example',
    (driver) => expect(summaryFor({ driver })).rejects.toThrow(/such as 580, 580\.65\.06 or 550\.54, but got/),
  );

  test.each([
    [['--capability', '7.5'], /for a scan.*--scan node_modules/],
    [['--scan', '.', '--driver', '12.4'], /such as 580/],
    [['--scan', '.', '--capability', '75', '--capability', '86'], /takes one value/],
    [['--scan', 'lib', '--scan', 'docs'], /--scan takes one value/],
    [['--scan', '.', '--ignore', ' '], /list of patterns/],
  ])('%j is bad usage', (args, message) => {
    expect(cli(['doctor', ...args])).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});
