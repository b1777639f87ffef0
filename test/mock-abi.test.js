// The mock's table is read from the vendors' headers as text. These tests have the compiler and the real files check it.
const { join } = require('node:path');
const { mockGpu } = require('gpu-errors/mock');
const { HEADER_FLAGS } = require('../scripts/generate/mock/declarations');
const { libraries } = require('../scripts/generate/mock/traits');
const { needs, vendor } = require('./support/machine');
const { mockFunctions, mockStructs } = require('./support/mock-functions');
const { inChild, run, succeed } = require('./support/processes');

const withHeaders = needs('nvidia', 'compiler', 'opencl-loader');
const exportsOf = (file) =>
  [...succeed('nm', ['-D', '--defined-only', file]).matchAll(/ T (\w+)/g)].map(([, name]) => name);

function compile({ headers, includeDirs = vendor.includeDirs }, assertions) {
  const text = `#include <cstddef>
    #include <cstdint>
    #include "same_abi.h"
    ${headers.map((header) => `#include <${header}>`).join('\n')}
    namespace ours { ${mockStructs()
      .map(({ text: struct }) => struct)
      .join('\n')} }
    ${assertions.map((assertion) => `static_assert(${assertion}, "${assertion}");`).join('\n')}`;
  const includes = [...includeDirs, 'test/fixtures/native'].map((dir) => `-I${dir}`);
  const args = ['-std=c++17', '-fsyntax-only', '-w', ...HEADER_FLAGS, ...includes, '-x', 'c++', '-'];
  return run('c++', args, { input: text }).stderr;
}

/** No public header declares the first two kinds, and C++ overloads the last. */
const UNCHECKED = /^__|_pt(ds|sz)$|^cublasGemm\w*Ex$/;
/** Of the runtime's symbols, these are declared by CUDA 12 alone. */
const ONLY_IN_12 = /^cudaGetDeviceProperties_v2$|^cudaEventElapsedTime_v2$/;

withHeaders.each(Object.keys(libraries))("each signature of the mock's %s is the vendor's", (id) => {
  const { releases } = libraries[id];
  const declared = mockFunctions().filter(
    ({ library, types, symbol }) => library === id && types && !UNCHECKED.test(symbol),
  );
  const same = ({ result, types, symbol }) =>
    `SameAbi<${result}(${types.join(', ').replace('cudaDeviceProp12', 'cudaDeviceProp')}), decltype(${symbol})>()`;
  const [old, current] = [true, false].map((wanted) =>
    declared.filter(({ symbol }) => ONLY_IN_12.test(symbol) === wanted),
  );
  expect(current.length).toBeGreaterThan(10);
  const headers = releases.flatMap((release) => release.headers);
  expect(compile({ headers }, current.map(same))).toBe('');
  // One file stands in for both releases of the runtime.
  const shared = current.filter(({ symbol }) => symbol !== 'cudaGetDeviceProperties');
  if (id === 'cudart') expect(compile(releases[1], [...shared, ...old].map(same))).toBe('');
});

withHeaders("each struct of the mock has the vendor's size and offsets", () => {
  const same = ({ name, fields }, theirs = name) => [
    `sizeof(ours::${name}) == sizeof(::${theirs})`,
    ...fields.map((field) => `offsetof(ours::${name}, ${field}) == offsetof(::${theirs}, ${field})`),
  ];
  const named = (wanted) => mockStructs().find(({ name }) => name === wanted);
  const current = mockStructs().filter(({ name }) => !name.endsWith('12'));
  expect(named('cudaDeviceProp').fields).toContain('multiProcessorCount');
  const headers = ['cuda.h', 'cuda_runtime_api.h', 'nvml.h'];
  expect(
    compile(
      { headers },
      current.flatMap((struct) => same(struct)),
    ),
  ).toBe('');
  const in12 = [
    ...same(named('cudaDeviceProp12'), 'cudaDeviceProp'),
    ...same(named('cudaLaunchConfig_t')),
    'sizeof(ours::cudaFuncAttributes) == sizeof(::cudaFuncAttributes)',
  ];
  expect(compile(libraries.cudart.releases[1], in12)).toBe('');
});

withHeaders.each([
  ['the 13.2 driver', () => vendor.driver, /^cu[A-Z]/],
  ['the 12.9 driver', () => vendor.previousDriver, /^cu[A-Z]/],
  ['the runtime 13', () => libraries.cudart.releases[0].file, /^(__)?cuda/],
  ['the runtime 12', () => libraries.cudart.releases[1].file, /^(__)?cuda/],
  ['cuSPARSE', () => libraries.cusparse.releases[0].file, /^cusparse/],
  ['NVML', () => join(vendor.stubs, 'libnvidia-ml.so'), /^nvml/],
  ['the OpenCL loader', () => libraries.opencl.releases[0].file, /^cl/],
])('the mock exports every function of %s', (_, file, pattern) => {
  const gpu = mockGpu();
  gpu.restore();
  const ours = new Set(exportsOf(gpu.libraryPath));
  const theirs = exportsOf(file()).filter((name) => pattern.test(name));
  expect(theirs.length).toBeGreaterThan(100);
  expect(theirs.filter((name) => !ours.has(name))).toEqual([]);
});

needs('nvidia')('cuGetProcAddress finds each function from the same CUDA version as the real driver', () => {
  const names = [...new Set(mockFunctions().flatMap(({ library, name }) => (library === 'cuda' ? [name] : [])))];
  // No header declares this one.
  names.splice(names.indexOf('cuDriverGetGpuCodeIsaVersion'), 1);
  const firstVersions = (path, env) =>
    inChild(
      env,
      (_, file, list) => {
        const find = require('koffi').load(file).func('int cuGetProcAddress(str, _Out_ void **, int, uint64)');
        const versions = [11030, 12000, 12040, 12080, 13000, 13020];
        return list.map((name) => `${name} ${versions.find((version) => find(name, [null], version, 0) === 0)}`);
      },
      path,
      names,
    );
  const gpu = mockGpu();
  gpu.restore();
  expect(firstVersions(gpu.libraryPath, {})).toEqual(firstVersions(vendor.driver, {}));
});
