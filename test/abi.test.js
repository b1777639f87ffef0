// The addon declares the vendors' interfaces itself. These tests hold that against the real thing.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const opencl = require('../lib/device/opencl');
const { broken, PTX } = require('../lib/device/plans/kernels');
const { scratch } = require('./support/files');
const { needs, realLibrary, vendor } = require('./support/machine');
const { root, run, succeed } = require('./support/processes');

const APIS = ['cuda', 'cusparse', 'opencl'];
const source = (path) => readFileSync(join(root, 'native', path), 'utf8');
const withHeaders = needs('nvidia', 'compiler');

const functionsOf = (api) =>
  [...source(`abi/${api}.h`).matchAll(/>\s+(\w+)\{\s*"(\w+)"(?:,\s*"(\w+)")?\}/g)].map(([, id, name, symbol]) => ({
    id,
    name,
    symbol: symbol ?? name,
  }));
const constantsOf = (api) => [...source(`abi/${api}.h`).matchAll(/constexpr \w+ (\w+) =/g)].map(([, name]) => name);

/** The compiler's errors. `ours` comes before the real headers, whose macros would rewrite it. */
function compile(ours, assertions) {
  const text = `#include <string_view>
    #include "same_abi.h"
    ${APIS.map((api) => `#include "abi/${api}.h"`).join('\n')}
    ${ours.join('\n')}
    #define CL_TARGET_OPENCL_VERSION 300
    #include <cuda.h>
    #include <cusparse.h>
    #include <CL/cl_ext.h>
    #define TEXT_OF(name) #name
    #define SYMBOL_OF(name) std::string_view(TEXT_OF(name))
    ${assertions.map((assertion) => `static_assert(${assertion}, "${assertion.replaceAll('"', "'")}");`).join('\n')}`;
  const includes = [...vendor.includeDirs, 'native', 'test/fixtures/native'].map((dir) => `-I${dir}`);
  const args = ['-std=c++17', '-fsyntax-only', '-w', ...includes, '-x', 'c++', '-'];
  return run('c++', args, { input: text }).stderr;
}

withHeaders.each(APIS)("every function and constant that is declared for %s is the vendor's", (api) => {
  const [functions, constants] = [functionsOf(api), constantsOf(api)];
  expect(functions.length + constants.length).toBe(source(`abi/${api}.h`).match(/^inline constexpr/gm).length);
  const ours = [...functions.map(({ id }) => id), ...constants].map(
    (id) => `constexpr auto our_${id} = vendor::${api}::${id};`,
  );
  const assertions = [
    ...functions.map(({ id, name }) => `SameAbi<decltype(our_${id})::Type, decltype(${name})>()`),
    ...functions.map(({ id, name }) => `our_${id}.symbol == SYMBOL_OF(${name})`),
    ...constants.map((name) => `our_${name} == ${name}`),
  ];
  expect(compile(ours, assertions)).toBe('');
});

withHeaders("the OpenCL parameters in TypeScript are the vendor's", () => {
  const types = Object.entries(opencl.TYPE_BITS).map(([name, bit]) => [`CL_DEVICE_TYPE_${name.toUpperCase()}`, bit]);
  const params = Object.entries({ ...opencl.TEXT_PARAMS, ...opencl.NUMBER_PARAMS, ...opencl.DEVICE_PARAMS });
  expect(
    compile(
      [],
      [...types, ...params].map(([name, value]) => `${name} == ${value}`),
    ),
  ).toBe('');
});

withHeaders('a wrong signature does not pass that check', () => {
  const wrong = ['int(unsigned long long*, unsigned)', 'int(unsigned*, size_t)', 'int(unsigned long long*)'];
  const errors = compile(
    [],
    wrong.map((type) => `SameAbi<${type}, decltype(cuMemAlloc)>()`),
  );
  expect(errors.match(/error: static.assert/g)).toHaveLength(wrong.length);
});

withHeaders.each([
  ['cuda', 'the 13.2 driver', () => vendor.driver],
  ['cuda', 'the 12.9 driver', () => vendor.previousDriver],
  ['cusparse', 'cuSPARSE', () => realLibrary('cusparse')],
])('every %s symbol that the addon uses is in %s', (api, _, path) => {
  const exported = new Set(succeed('nm', ['--dynamic', '--defined-only', path()]).split(/[\s@]+/));
  expect(functionsOf(api).filter(({ symbol }) => !exported.has(symbol))).toEqual([]);
});

needs('nvidia').each(['sm_75', 'sm_90', 'sm_120'])(
  'ptxas assembles the kernel for %s, and not the broken one',
  (arch) => {
    const cwd = scratch({ 'good.ptx': PTX, 'broken.ptx': broken(PTX) });
    const assemble = (file) => run(join(vendor.prefix, 'bin/ptxas'), [`-arch=${arch}`, file], { cwd });
    expect(assemble('good.ptx')).toMatchObject({ status: 0, stderr: '' });
    expect(assemble('broken.ptx').stderr).toMatch(/syntax error/);
  },
);
