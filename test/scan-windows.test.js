// The scan's reading of DLLs, and its search for them as it runs on Windows, here under wine.
const { closeSync, openSync, readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { peekPe } = require('../lib/native/pe');
const { dll, llamaBuild } = require('./support/binaries');
const { scratch } = require('./support/files');
const { needs, vendor } = require('./support/machine');
const { CLI, run, succeed } = require('./support/processes');

needs('llama-builds', 'objdump')("the imports of node-llama-cpp's Windows build agree with objdump", () => {
  const folder = llamaBuild('win-x64-cuda/bins/win-x64-cuda');
  const files = readdirSync(folder).filter((name) => /\.(dll|node)$/.test(name));
  expect(files.length).toBeGreaterThan(10);
  for (const name of files) {
    const theirs = succeed('objdump', ['-p', join(folder, name)]).match(/(?<=DLL Name: ).+/g);
    expect([name, peekPe(join(folder, name)).needed]).toEqual([name, theirs]);
  }
  expect(peekPe(join(folder, 'llama-addon.node')).delayed).toEqual(['NODE.EXE']);
});

describe('under wine', () => {
  const underWine = needs('wine', 'windows', 'llama-builds');
  const windowsPath = (path) => `Z:${path.replaceAll('/', '\\')}`;
  let wine;

  /** Runs Node for Windows. Under wine it cannot write to a Unix pipe, so its output goes to a file. */
  function node(args, env) {
    if (!wine) {
      wine = { WINEPREFIX: join(scratch(), 'wine'), WINEDEBUG: '-all' };
      run('wine', ['winecfg', '-v', 'win10'], { env: wine, stdio: 'ignore', timeout: 280_000 });
    }
    const output = join(scratch(), 'output');
    const file = openSync(output, 'w');
    run('wine', [join(vendor.root, 'windows/node.exe'), ...args], {
      env: { ...wine, ...env },
      stdio: ['ignore', file, file],
    });
    closeSync(file);
    run('wineserver', ['--wait'], { env: wine });
    return readFileSync(output, 'utf8');
  }

  function scan(folder, env) {
    const { checks } = JSON.parse(node([CLI, 'doctor', '--json', '--scan', windowsPath(folder)], env));
    return Object.fromEntries(
      checks.filter(({ id }) => id.startsWith('scan:')).map((check) => [check.id.split(':').at(-1), check]),
    );
  }

  underWine(
    'it names the CUDA DLL behind "The specified module could not be found"',
    () => {
      const library = windowsPath(llamaBuild('win-x64-cuda/bins/win-x64-cuda/ggml-cuda.dll'));
      const load =
        'try { process.dlopen({ exports: {} }, process.argv[1]); } catch (error) { console.log(error.message); }';
      expect(node(['-e', load, library])).toMatch(/^Module not found/);
      expect(scan(llamaBuild('win-x64-cuda'))).toEqual({
        'cublas64_13.dll': expect.objectContaining({
          status: 'fail',
          summary: expect.stringMatching(
            /win-x64-cuda@.* needs cublas64_13\.dll \(cuBLAS, CUDA 13\).*\n.*ggml-cuda\.dll/,
          ),
          fix: expect.stringMatching(/CUDA 13.* to PATH/),
        }),
      });
    },
    600_000,
  );

  underWine(
    "it searches the addon's folder, the system and PATH, in any letter case and through other DLLs",
    () => {
      const system = ['kernel32.DLL', 'api-ms-win-crt-heap-l1-1-0.dll', 'node.exe'];
      const folder = scratch({
        'a/addon.node': dll({
          imports: [...system, 'BESIDE.dll', 'cublas64_12.dll', 'MSVCP140D.dll', 'elsewhere.dll', 'gone.dll'],
          delayed: ['nvinfer_10.dll', 'optional.dll'],
        }),
        'a/beside.dll': dll({ imports: ['cudnn64_9.dll', 'cufft64_11.dll'] }),
        'b/elsewhere.dll': dll(),
      });
      const onPath = scratch({
        'cublas64_12.dll': dll({ imports: ['cublasLt64_12.dll'] }),
        'cudnn64_9.dll': dll({ machine: 0x14c }),
      });
      const toolkit = scratch({ 'bin/cufft64_11.dll': dll() });
      const found = scan(folder, { WINEPATH: windowsPath(onPath), CUDA_PATH: windowsPath(toolkit) });
      expect(
        Object.fromEntries(Object.entries(found).map(([name, { status, fix }]) => [name, `${status} ${fix}`])),
      ).toEqual({
        'cublasLt64_12.dll': expect.stringMatching(/^fail .*cuBLAS in CUDA 12/),
        'cudnn64_9.dll': expect.stringMatching(/^fail .*cuDNN 9/),
        'cufft64_11.dll': `fail There is a copy in ${windowsPath(toolkit)}\\bin. Add that folder to PATH.`,
        'MSVCP140D.dll': expect.stringMatching(/^fail .*debug runtime/),
        'gone.dll': expect.stringMatching(/^fail Reinstall/),
        'elsewhere.dll': expect.stringMatching(/^warn There is a copy in .*\\b\./),
        'nvinfer_10.dll': expect.stringMatching(/^warn .*TensorRT/),
      });
    },
    600_000,
  );
});
