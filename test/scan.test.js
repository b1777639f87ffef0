const { existsSync, renameSync, symlinkSync, writeFileSync } = require('node:fs');
const { dirname, join, resolve } = require('node:path');
const { ignoring } = require('../lib/doctor/scan/ignore');
const { calling, llamaBuild, needing, versioned } = require('./support/binaries');
const { foreignLibrary, scratch, sharedLibrary, truncatedLibrary } = require('./support/files');
const { needs, vendor } = require('./support/machine');
const { cli, succeed } = require('./support/processes');

const compiling = needs('compiler');
// Versions that no machine has installed.
const [CUBLAS, CUDNN] = ['libcublas.so.77', 'libcudnn.so.77'];

function scan(folder, env, ...flags) {
  const { status, stdout } = cli(['doctor', '--json', '--scan', folder, ...flags], {
    GPU_ERRORS_MOCK: 'always',
    ...env,
  });
  return { status, checks: JSON.parse(stdout).checks.filter(({ id }) => id.startsWith('scan')) };
}

compiling('it names what ldd misses, with the package and the CUDA version, and loads nothing', () => {
  const folder = scratch({
    'node_modules/@x/gpu $(a) b/package.json': '\ufeff{ "name": "@x/gpu", "version": "1.2.3" }',
  });
  const home = join(folder, 'node_modules/@x/gpu $(a) b');
  const mark = join(folder, 'loaded');
  const source = `#include <stdio.h>\n__attribute__((constructor)) void start(void) { fopen("${mark}", "w"); }`;
  const addon = needing(
    join(home, 'build/addon.node'),
    ['libinner.so', 'libnotgpu.so.1'],
    ['-Wl,-rpath,$ORIGIN/../lib'],
    source,
  );
  needing(join(home, 'lib/libinner.so'), [CUBLAS, CUDNN], [], source);

  const { status, checks } = scan(folder);
  expect(status).toBe(1);
  expect(checks.map(({ id }) => id)).toEqual(['scan', `scan:@x/gpu@1.2.3:${CUBLAS}`, `scan:@x/gpu@1.2.3:${CUDNN}`]);
  expect(checks[1].summary).toMatch(/needs libcublas.so.77 \(cuBLAS, CUDA 77\).*\n.*addon\.node, .*libinner\.so/);
  expect(existsSync(mark)).toBe(false);
  expect(
    succeed('ldd', [addon])
      .match(/\S+(?= => not found)/g)
      .sort(),
  ).toEqual([CUBLAS, CUDNN, 'libnotgpu.so.1']);
});

compiling('a copy that the loader does not search is pointed to, and one that it does is enough', () => {
  const folder = scratch();
  needing(join(folder, 'a/addon.node'), [CUBLAS]);
  sharedLibrary(join(folder, 'b', CUBLAS));
  expect(scan(folder).checks[1].fix).toBe(`There is a copy in ${folder}/b. Add that folder to LD_LIBRARY_PATH.`);
  expect(scan(folder, { LD_LIBRARY_PATH: join(folder, 'b') }).checks).toMatchObject([{ status: 'ok' }]);
});

compiling('it survives link loops and pipes, and names each native file that it could not read', () => {
  const folder = scratch({
    'empty.node': '',
    'lfs.node': 'version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n',
    'page.dll': '<html>404</html>',
    'script.so': 'INPUT(libfoo.so.1)',
    'mac.node': Buffer.from('cffaedfe0c000001', 'hex'),
    LICENSE: 'MZ Software',
  });
  symlinkSync(folder, join(folder, 'again'));
  symlinkSync('loop.so', join(folder, 'loop.so'));
  succeed('mkfifo', ['pipe.so', 'package.json', 'socket'], { cwd: folder });
  truncatedLibrary(join(folder, 'cut.node'));
  foreignLibrary(join(folder, 'foreign.node'));
  sharedLibrary(join(folder, 'fine.node'));
  expect(scan(folder)).toMatchObject({
    status: 0,
    checks: [
      {
        status: 'warn',
        summary: expect.stringMatching(/^Read 1 native file.*2 for other systems.*6 file.* could not be read/),
      },
      {
        status: 'warn',
        summary:
          'Could not be read: cut.node (truncated), empty.node (empty), lfs.node (a Git LFS pointer), loop.so (ELOOP), ' +
          'page.dll (not a native file), pipe.so (not a regular file)',
        fix: expect.stringContaining('git lfs pull'),
      },
    ],
  });
});

compiling('it reads programs, whatever they are called', () => {
  const folder = scratch();
  const library = sharedLibrary(join(scratch(), CUBLAS), '', [`-Wl,-soname,${CUBLAS}`]);
  const args = ['-x', 'c', '-', '-x', 'none', '-Wl,--no-as-needed', library, '-o', join(folder, 'llama-server-v1.2')];
  succeed('c++', args, { input: 'int main(void) {}' });
  expect(scan(folder)).toMatchObject({ status: 1, checks: [{}, { summary: expect.stringContaining('llama-server') }] });
});

compiling('it enters a folder with a Latin-1 name, and follows $ORIGIN there', () => {
  const folder = scratch();
  needing(join(folder, 'cafe/addon.node'), [CUBLAS, CUDNN], ['-Wl,-rpath,$ORIGIN']);
  sharedLibrary(join(folder, 'cafe', CUDNN));
  renameSync(join(folder, 'cafe'), Buffer.from(join(folder, 'café'), 'latin1'));
  const { checks } = scan(folder);
  renameSync(Buffer.from(join(folder, 'café'), 'latin1'), join(folder, 'cafe'));
  expect(checks).toMatchObject([{}, { status: 'fail', summary: expect.stringMatching(/libcublas.*\n.* café\/addon/) }]);
});

describe('a library that is there and too old', () => {
  compiling.each([
    ['libstdc++.so.6', 'GLIBCXX_3.4.99', /newer system.*conda/],
    ['libm.so.6', 'GLIBC_2.99', /glibc cannot be updated/],
  ])('%s is named with the version that it lacks, as the loader names it', (name, version, fix) => {
    const future = versioned(join(scratch(), 'future.so'), name, { [version]: ['newer'] });
    const addon = calling(join(scratch(), 'addon.node'), future, ['newer']);
    expect(() => process.dlopen({ exports: {} }, addon)).toThrow(version);
    expect(scan(addon)).toMatchObject({
      status: 1,
      checks: [
        {},
        {
          summary: expect.stringContaining(`is too old: it lacks ${version}, and ends at`),
          fix: expect.stringMatching(fix),
        },
      ],
    });
  });

  compiling("a newer libstdc++ beside an addon does not help, because Node's own is loaded already", () => {
    const folder = scratch();
    const own = versioned(join(folder, 'libstdc++.so.6'), 'libstdc++.so.6', { 'GLIBCXX_3.4.99': ['newer'] });
    for (const name of ['addon.node', 'libplugin.so'])
      calling(join(folder, name), own, ['newer'], ['-Wl,-rpath,$ORIGIN']);
    expect(() => process.dlopen({ exports: {} }, join(folder, 'addon.node'))).toThrow('GLIBCXX_3.4.99');
    expect(scan(folder).checks[1].summary).toMatch(/Needed by addon\.node$/);
  });

  compiling('a CUDA library of the same major version is named with the function that it lacks', () => {
    const [folder, installed, name] = [scratch(), scratch(), 'libnvJitLink.so.12'];
    const functions = ['__nvJitLinkCreate_12_0', '__nvJitLinkCreate_12_4'];
    const built = versioned(join(scratch(), name), name, { [name]: functions });
    calling(join(folder, 'addon.node'), built, functions);
    versioned(join(installed, name), name, { [name]: functions.slice(0, 1) });
    expect(scan(folder, { LD_LIBRARY_PATH: installed }).checks[1]).toMatchObject({
      status: 'fail',
      summary: expect.stringContaining(`${installed}/${name} is too old: it lacks __nvJitLinkCreate_12_4\n`),
    });
    expect(scan(folder, { LD_LIBRARY_PATH: dirname(built) }).checks).toMatchObject([{ status: 'ok' }]);
  });

  needs('compiler', 'nvidia')("NVIDIA's driver for CUDA 12.9 is too old for a function of CUDA 13", () => {
    const addon = calling(join(scratch(), 'addon.node'), vendor.driver, ['cuInit', 'cuCtxGetDevice_v2']);
    expect(scan(addon, { LD_LIBRARY_PATH: dirname(vendor.previousDriver) }).checks[1]).toMatchObject({
      summary: expect.stringContaining('it lacks cuCtxGetDevice_v2\n'),
      fix: expect.stringMatching(/^Update the NVIDIA driver/),
    });
    expect(scan(addon, { LD_LIBRARY_PATH: dirname(vendor.driver) }).checks).toMatchObject([{ status: 'ok' }]);
  });

  needs('nvidia', 'llama-builds')("nothing is too old for node-llama-cpp among NVIDIA's real libraries", () => {
    const LD_LIBRARY_PATH = vendor.libraryDirs.slice(0, 2).join(':');
    expect(scan(llamaBuild('linux-x64-cuda'), { LD_LIBRARY_PATH }).checks).toMatchObject([{ status: 'ok' }]);
  });
});

describe('as a gate', () => {
  const WORKING = 'libcublas.so.78';

  /** Installs a build that loads, and one that does not. Each is `package@version/file`. */
  function installed(good, bad, library = WORKING) {
    const [folder, libraries] = [scratch(), scratch()];
    sharedLibrary(join(libraries, library));
    for (const [build, needed] of [
      [good, library],
      [bad, CUBLAS],
    ]) {
      const [, name, version, file] = /(.+)@(\d)\/(.+)/.exec(build);
      const home = join(folder, version, 'node_modules', name);
      needing(join(home, file), [needed]);
      writeFileSync(join(home, 'package.json'), JSON.stringify({ name, version }));
    }
    return scan(folder, { LD_LIBRARY_PATH: libraries });
  }

  compiling.each([
    ['@x/linux-x64-cuda-ext@1/fallback/libk.so', '@x/linux-x64-cuda@1/libk.so'],
    ['x-cuda12@1/addon.node', 'x-cuda13@1/addon.node'],
    ['x@1/addon_cu12.node', 'x@1/addon_cu13.node'],
  ])('%s makes the failure of %s a warning', (good, bad) => {
    expect(installed(good, bad)).toMatchObject({
      status: 0,
      checks: [{ status: 'warn' }, { status: 'warn', summary: expect.stringContaining('Another build loads') }],
    });
  });

  compiling.each([
    ['another package', '@x/speech@1/addon.node', '@x/vision@1/addon.node'],
    ['another release', 'x@1/addon.node', 'x@2/addon.node'],
    ['another part of the package', 'x@1/libhelper.so', 'x@1/addon.node'],
    ['a build for Vulkan', 'x@1/a/addon.node', 'x@1/b/addon.node', 'libvulkan.so.78'],
    ['a build for the CPU', 'x@1/a/addon.node', 'x@1/b/addon.node', 'libblas.so.78'],
  ])('%s does not', (_, ...builds) => {
    expect(installed(...builds).status).toBe(1);
  });

  needs(
    'compiler',
    'nvidia',
    'llama-builds',
  )("node-llama-cpp's CUDA 13 build excuses its CUDA 12 one", () => {
    const { status, checks } = scan(llamaBuild(), { LD_LIBRARY_PATH: vendor.libraryDirs.slice(0, 2).join(':') });
    expect(status).toBe(0);
    expect(checks).toContainEqual(
      expect.objectContaining({ id: 'scan:@node-llama-cpp/linux-x64-cuda-ext@3.22.3:libcublas.so.12', status: 'warn' }),
    );
  });

  needs('clients')('onnxruntime-node without its downloaded provider is named', () => {
    expect(scan(join(vendor.clients, 'node_modules/onnxruntime-node')).checks[1]).toMatchObject({
      status: 'warn',
      summary: expect.stringMatching(/^onnxruntime-node@.* lacks its CUDA provider/),
      fix: expect.stringContaining('script/install.js'),
    });
  });

  describe('--ignore', () => {
    const FILE = 'node_modules/.pnpm/@x+gpu (1)/bins/linux-cuda/addon.node';
    const isIgnored = (glob) => ignoring([glob], resolve('build/app'), 'build/app')(resolve('build/app', FILE));

    test.each([
      ...['linux-cuda', '*-cuda', '**/*-cuda/**', 'bins/linux-cuda/', ' *.node ', '@x+gpu (1)', '*-{rocm,cuda}'],
      ...['node_modules/**/addon.nod?', './node_modules', 'build/app/node_modules', './build/app/**/*.node'],
    ])('%j matches', (glob) => expect(isIgnored(glob)).toBe(true));

    test('an absolute path matches', () => expect(isIgnored(resolve('build/app/node_modules/.pnpm'))).toBe(true));

    test.each(['cuda', 'linux.cuda', 'node_modules/*.node', '**/build/**', 'build', '/bins', '[', '{'])(
      '%j does not match',
      (glob) => expect(isIgnored(glob)).toBe(false),
    );

    compiling('it leaves a build out, also where a link leads to it', () => {
      const folder = scratch();
      needing(join(folder, 'store/gpu/addon.node'), [CUBLAS]);
      symlinkSync('store/gpu', join(folder, 'link'));
      expect(scan(folder, {}, '--ignore', 'other').status).toBe(1);
      expect(scan(folder, {}, '--ignore', 'other', '--ignore', 'store/*').checks).toMatchObject([
        { status: 'ok', summary: expect.stringContaining('1 path(s) ignored') },
      ]);
    });
  });
});

test('a folder that is not there is bad usage', () => {
  expect(cli(['doctor', '--scan', 'no such folder'])).toMatchObject({
    status: 2,
    stderr: 'gpu-errors: Cannot scan no such folder: there is no such file or folder\n',
  });
});

compiling("it warns of a missing Vulkan loader and ROCm's libraries, and finds a copy under ROCM_PATH", () => {
  const [folder, rocm] = [scratch(), scratch()];
  needing(join(folder, 'addon.node'), ['libamdhip64.so.77', 'librocblas.so.77', 'libvulkan.so.77']);
  sharedLibrary(join(rocm, 'lib/librocblas.so.77'));
  const { status, checks } = scan(folder, { ROCM_PATH: rocm });
  expect([status, ...checks.map((check) => check.status)]).toEqual([0, 'warn', 'warn', 'warn', 'warn']);
  expect(checks.slice(1).map(({ summary, fix }) => `${summary} ${fix}`)).toEqual([
    expect.stringMatching(/\(HIP runtime\).*Install the ROCm release/s),
    expect.stringContaining(`There is a copy in ${rocm}/lib.`),
    expect.stringMatching(/\(Vulkan loader\).*libvulkan1/s),
  ]);
});
