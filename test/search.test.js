const { chmodSync, cpSync, rmSync, symlinkSync, writeFileSync } = require('node:fs');
const { dirname, join, relative } = require('node:path');
const { driverThat, foreignLibrary, scratch, sharedLibrary } = require('./support/files');
const { needs } = require('./support/machine');
const { inChild, NOWHERE, root, run, SEARCH } = require('./support/processes');

const init = (env) => inChild(env, ({ cuda }) => cuda.init());
// A machine with a GPU has a driver that the loader finds first.
const searching = needs('compiler', 'no GPU');

describe('a library that cannot be used', () => {
  test('and is missing is reported with each place tried', () => {
    expect(init({})).toMatchObject({
      class: 'BackendError',
      kind: 'library_not_found',
      code: 'ERR_GPU_LIBRARY_NOT_FOUND',
      variable: 'GPU_ERRORS_CUDA_LIBRARY',
      details: { paths: [expect.stringContaining(NOWHERE)] },
      hint: expect.stringContaining('GPU_ERRORS_CUDA_LIBRARY is set, so nothing else was tried'),
    });
  });

  needs('compiler')('and is for another architecture says so, where the loader says "no such file"', () => {
    const path = foreignLibrary(join(scratch(), 'libcuda.so.1'));
    expect(init({ GPU_ERRORS_CUDA_LIBRARY: path }).message).toMatch(/built for another architecture \(ppc64; this/);
  });

  needs('compiler')('and lacks a symbol names the file and the symbol', () => {
    const path = sharedLibrary(join(scratch(), 'libcuda.so.1'));
    expect(init({ GPU_ERRORS_CUDA_LIBRARY: path })).toMatchObject({
      kind: 'initialization_failed',
      message: expect.stringContaining(`${path} lacks the symbol cuInit`),
    });
  });

  needs('compiler')('and lacks a library of its own names that one', () => {
    const folder = scratch();
    const needed = sharedLibrary(join(folder, 'libgone.so'));
    const path = sharedLibrary(join(folder, 'libcuda.so.1'), '', ['-Wl,--no-as-needed', `-L${folder}`, '-lgone']);
    rmSync(needed);
    expect(init({ GPU_ERRORS_CUDA_LIBRARY: path })).toMatchObject({
      kind: 'initialization_failed',
      message: expect.stringContaining('libgone.so: cannot open shared object file'),
    });
  });

  searching.each([
    ['an empty file', (path) => writeFileSync(path, ''), 'file too short'],
    ['a dangling link', (path) => symlinkSync('gone', path), 'it is a link that leads nowhere'],
  ])('and is %s on the search path is broken, and named', (_, make, reason) => {
    const path = join(scratch(), 'libcuda.so.1');
    make(path);
    const { message } = init({ ...SEARCH, LD_LIBRARY_PATH: dirname(path), GPU_ERRORS_MOCK: 'auto' });
    expect(message).toContain(`${path} cannot be loaded: ${reason}`);
  });

  needs('compiler')('and is in a folder that this user may not enter says so', () => {
    const path = driverThat('return 0;');
    const closed = ({ cuda }, folder) => {
      // The first call loads the package's own files, which the next user may not be allowed to read.
      cuda.getErrorName(1);
      require('node:fs').chmodSync(folder, 0);
      if (process.getuid() === 0) process.setuid(65534);
      process.env.GPU_ERRORS_CUDA_LIBRARY = `${folder}/libcuda.so.1`;
      cuda.init();
    };
    const { message } = inChild({}, closed, dirname(path));
    chmodSync(dirname(path), 0o700);
    expect(message).toContain(`${path} cannot be loaded: this user may not read it`);
  });

  test('and is no library is broken, not missing', () => {
    const path = join(scratch({ 'libcuda.so.1': 'text '.repeat(100) }), 'libcuda.so.1');
    expect(init({ GPU_ERRORS_CUDA_LIBRARY: path })).toMatchObject({ kind: 'initialization_failed' });
  });
});

describe('the search', () => {
  searching.each([
    ['LD_LIBRARY_PATH', '.'],
    ['CUDA_PATH', 'lib64'],
    ['CUDA_HOME', 'lib64'],
    ['CONDA_PREFIX', 'lib'],
    ['VIRTUAL_ENV', 'lib/python3.12/site-packages/nvidia/cu13/lib'],
    ['PYTHONPATH', 'nvidia/cuda_driver/lib'],
  ])('finds a library through %s', (variable, inside) => {
    const home = scratch();
    driverThat('return 46;', join(home, inside));
    expect(init({ ...SEARCH, [variable]: home }).code).toBe(46);
  });

  searching('prefers the variable to a loaded library, that to the loader, and that to the fallback folders', () => {
    const [named, loaded, byLoader, home] = [scratch(), scratch(), scratch(), scratch()];
    const source = 'int cuInit(unsigned flags) { return 2; }';
    const preload = sharedLibrary(join(loaded, 'other-name.so'), source, ['-Wl,-soname,libcuda.so.1']);
    driverThat('return 3;', byLoader);
    driverThat('return 4;', join(home, 'lib64'));
    const ladder = [
      { CUDA_PATH: home },
      { LD_LIBRARY_PATH: byLoader },
      { LD_PRELOAD: preload },
      { GPU_ERRORS_CUDA_LIBRARY: driverThat('return 1;', named) },
    ];
    const codes = ladder.map((_, top) => init(Object.assign({}, SEARCH, ...ladder.slice(0, top + 1))).code);
    expect(codes).toEqual([4, 3, 2, 1]);
  });

  needs('compiler')('reads a variable that was saved with quotes and a carriage return', () => {
    expect(init({ GPU_ERRORS_CUDA_LIBRARY: `"${driverThat('return 46;')}"\r` }).code).toBe(46);
  });

  needs('compiler')('keeps the meaning of a relative path after a change of folder', () => {
    const twice = ({ cuda, toResult }) => [
      toResult(cuda.init).error.code,
      process.chdir('/'),
      toResult(cuda.init).error.code,
    ];
    expect(inChild({ GPU_ERRORS_CUDA_LIBRARY: relative(root, driverThat('return 46;')) }, twice)).toEqual([
      46,
      null,
      46,
    ]);
  });

  test('refuses a mistyped GPU_ERRORS_MOCK, which must not mean the real driver', () => {
    expect(init({ GPU_ERRORS_MOCK: 'alway' }).message).toMatch(
      /Unknown GPU_ERRORS_MOCK value "alway". Did you mean always/,
    );
  });
});

describe('without the addon', () => {
  const folder = scratch();
  beforeAll(() => {
    for (const part of ['dist', 'package.json']) {
      cpSync(join(root, part), join(folder, part), { recursive: true });
    }
  });
  const evaluate = (expression) => run(process.execPath, ['-p', `with (require('./')) ${expression}`], { cwd: folder });

  test.each([
    ['cuda.result(2).error.message', 'out of memory (CUDA_ERROR_OUT_OF_MEMORY, 2)'],
    ['toResult(opencl.wrap(() => -5)).error.name', 'CL_OUT_OF_RESOURCES'],
    ['cuda.getErrorString(2)', 'out of memory'],
    ["explain('cuInit: 100')[0].name", 'CUDA_ERROR_NO_DEVICE'],
  ])('%s still works', (expression, expected) => {
    expect(evaluate(expression).stdout.trim()).toBe(expected);
  });

  test('the rest says why it cannot', () => {
    expect(evaluate('formatError(toResult(cuda.init).error)').stdout).toMatch(
      /native addon could not be loaded.*npm rebuild gpu-errors/s,
    );
    for (const command of [['smoke'], ['smoke', '--mock=always'], ['doctor']]) {
      const { status, stdout } = run(process.execPath, ['dist/cli.js', ...command], { cwd: folder });
      expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining('addon could not be loaded') });
    }
  });
});
