// A damaged ELF, PE or fat binary is a warning with its name, and never a crash, a hang or a large allocation.
const { readFileSync, truncateSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const fc = require('fast-check');
const { LinuxLoader } = require('../lib/doctor/linux-loader');
const { scan } = require('../lib/doctor/scan');
const { BinaryFile } = require('../lib/native/binary-file');
const { decodePath, encodePath } = require('../lib/native/file-names');
const { calling, dll, fatBinary, versioned, withGpuCode } = require('./support/binaries');
const { scratch } = require('./support/files');
const { needs } = require('./support/machine');

const CODE = fatBinary('sm_86 sm_90a ptx_75@8.4', 'sm_86');
const target = { gpus: [{ sm: 86 }], driver: { version: '580' } };
const unreadableIn = (checks) => checks.find(({ id }) => id === 'scan-unreadable')?.summary;

/** Scans one file, and checks that the work stays in proportion to `size`. */
function scanned(path, size, loader) {
  const read = jest.spyOn(BinaryFile.prototype, 'readUpTo');
  const checks = scan(path, { ignore: [], target, loader });
  const lengths = read.mock.results.map(({ value }) => value.length);
  read.mockRestore();
  expect(lengths.length).toBeLessThan(Math.max(size, 1000));
  expect(lengths.reduce((most, length) => Math.max(most, length))).toBeLessThanOrEqual(Math.max(size, 2 ** 23));
  return checks;
}

function fuzz(name, whole, makeLoader = () => undefined) {
  const path = join(scratch(), name);
  // Most of a small library is padding, so the damage goes near the bytes that mean something.
  const places = [...whole.keys()].filter((at) => whole.subarray(Math.max(0, at - 7), at + 1).some(Boolean));
  const change = fc.tuple(fc.constantFrom(...places), fc.oneof(fc.constantFrom(0, 1, 127, 255), fc.nat(255)));
  const length = fc.oneof({ weight: 5, arbitrary: fc.constant(whole.length) }, fc.nat(whole.length));
  let warnings = 0;
  const property = fc.property(
    fc.array(change, { minLength: 1, maxLength: 40, size: 'max' }),
    length,
    (changes, size) => {
      const bytes = Buffer.from(whole);
      for (const [at, value] of changes) bytes[at] = value;
      writeFileSync(path, bytes.subarray(0, size));
      const warning = unreadableIn(scanned(path, whole.length, makeLoader()));
      if (warning) warnings++;
      expect(warning ?? name).toContain(name);
      // A code such as ERR_OUT_OF_RANGE would be a parser's own mistake.
      expect(warning ?? '').not.toContain('ERR_');
    },
  );
  fc.assert(property, { seed: 3, numRuns: 500 });
  expect(warnings).toBeGreaterThan(100);
}

test('random damage to a fat binary', () => fuzz('kernels.fatbin', CODE));

test('random damage to a DLL', () =>
  fuzz('addon.node', dll({ imports: ['cublas64_12.dll', 'KERNEL32.dll'], delayed: ['nvcuda.dll'], code: CODE })));

needs('compiler')('random damage to a library with GPU code', () => {
  fuzz('addon.node', readFileSync(withGpuCode(join(scratch(), 'addon.node'), CODE, ['libcublas.so.12'])));
});

needs('compiler')('random damage to the symbols and versions of a library', () => {
  const folder = scratch();
  const provider = versioned(join(folder, 'libcudart.so.77'), 'libcudart.so.77', { 'libcudart.so.77': ['cudaFree'] });
  const addon = calling(join(folder, 'addon.node'), provider, ['cudaFree'], [`-Wl,-rpath,${folder}`]);
  // A new loader runs ldconfig, so one is kept and only made to forget its files.
  const loader = new LinuxLoader();
  fuzz('addon.node', readFileSync(addon), () => {
    loader.files.clear();
    loader.symbols.tables.clear();
    return loader;
  });
});

const edited = (bytes, change) => {
  const copy = Buffer.from(bytes);
  change(copy);
  return copy;
};

test.each([
  ['a container that is larger than the file', edited(CODE, (bytes) => bytes.fill(255, 8, 16))],
  ['a container with no header', edited(CODE, (bytes) => bytes.fill(0, 6, 16))],
  ['an entry of no size', edited(CODE, (bytes) => bytes.fill(0, 20, 32))],
  ['an entry that is larger than its container', edited(CODE, (bytes) => bytes.fill(255, 24, 32))],
  ['an impossible architecture', edited(CODE, (bytes) => bytes.fill(255, 44, 48))],
  ['junk after a container', Buffer.concat([CODE, Buffer.from('not a container')])],
])('%s is a warning, and gives no verdict on the GPU', (_, code) => {
  const checks = scanned(scratch({ 'k.dll': dll({ imports: ['cudart64_12.dll'], code }) }), 4096);
  expect(unreadableIn(checks)).toBe('Could not be read: k.dll (damaged fat binary)');
  expect(checks.map(({ status }) => status)).toEqual(['warn', 'warn', 'warn']);
});

test('the zeros between containers are no damage', () => {
  const code = Buffer.concat([CODE, Buffer.alloc(24), CODE, Buffer.alloc(5)]);
  expect(scanned(scratch({ 'k.dll': dll({ code }) }), 4096).map(({ status }) => status)).toEqual(['ok', 'ok']);
});

needs('linux')('a fat binary that goes on as gigabytes of zeros is refused at once', () => {
  const path = join(scratch({ 'k.fatbin': CODE }), 'k.fatbin');
  truncateSync(path, 2 ** 33);
  expect(unreadableIn(scanned(path, CODE.length))).toMatch(/k\.fatbin \(damaged fat binary\)/);
});

test('any bytes of a file name survive as a string', () => {
  const bytes = fc.oneof(fc.uint8Array(), fc.string({ unit: 'binary' })).map((value) => Buffer.from(value));
  const property = fc.property(fc.array(bytes), (parts) => {
    const path = Buffer.concat(parts.flatMap((part) => [part, Buffer.from('/')]));
    expect(Buffer.from(encodePath(decodePath(path))).toString('hex')).toBe(path.toString('hex'));
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
