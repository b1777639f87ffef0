// Native files made to order: libraries that need others, imitated drivers, fat binaries and DLLs.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { scratch, sharedLibrary } = require('./files');
const { vendor } = require('./machine');

/** The folder of one of node-llama-cpp's builds, from scripts/install-scan-samples.sh. */
const llamaBuild = (name = '') => join(vendor.root, 'llama-builds/node_modules/@node-llama-cpp', name);

/** A library at `path` that needs libraries of these names, which are not there. */
function needing(path, names, flags = [], source = '') {
  const elsewhere = scratch();
  const needed = names.map((name) => sharedLibrary(join(elsewhere, name), '', [`-Wl,-soname,${name}`]));
  return sharedLibrary(path, source, ['-Wl,--no-as-needed', ...needed, ...flags]);
}

/** A library whose functions have these symbol versions, given as `{ VERSION: ['function'] }`. */
function versioned(path, soname, versions) {
  const script = Object.entries(versions).map(([version, names]) => `${version} { ${names.join('; ')}; };`);
  const map = join(scratch({ map: script.join('\n') }), 'map');
  const source = Object.values(versions).flatMap((names) => names.map((name) => `void ${name}(void) {}`));
  return sharedLibrary(path, source.join('\n'), [`-Wl,-soname,${soname}`, `-Wl,--version-script=${map}`]);
}

/** A library that calls these functions of the library at `provider`. */
const calling = (path, provider, names, flags = []) =>
  sharedLibrary(path, names.map((name) => `void ${name}(void); void use_${name}(void) { ${name}(); }`).join('\n'), [
    provider,
    ...flags,
  ]);

/** test/fixtures/machines/driver.c with these macros. */
const imitatedDriver = (macros = {}) =>
  sharedLibrary(
    join(scratch(), 'libcuda.so.1'),
    readFileSync(join(__dirname, '../fixtures/machines/driver.c')),
    Object.entries(macros).map(([name, value]) => `-D${name}=${value}`),
  );

/** One container for each text such as `sm_86 sm_90a ptx_75@9.1`. After `@` comes the format's version. */
function fatBinary(...containers) {
  const toEntry = (text) => {
    const [, kind, sm, suffix, major = 1, minor = 7, zstd] = /(\w+)_(\d+)([af]?)(?:@(\d+)\.(\d+))?(z)?/.exec(text);
    const entry = Buffer.alloc(72);
    entry.writeUInt16LE({ ptx: 1, sm: 2, lto: 8, other: 64 }[kind], 0);
    entry.writeUInt32LE(64, 4);
    entry.writeUInt32LE(8, 8);
    entry.writeUInt16LE(Number(minor), 24);
    entry.writeUInt16LE(Number(major), 26);
    entry.writeUInt32LE(Number(sm), 28);
    entry.writeUInt32LE(({ a: 0x100000, f: 0x200000 }[suffix] ?? 0) | (zstd ? 0x8000 : 0), 40);
    return entry;
  };
  return Buffer.concat(
    containers.flatMap((container) => {
      const entries = Buffer.concat(container.split(' ').map(toEntry));
      const header = Buffer.from('50ed55ba010010000000000000000000', 'hex');
      header.writeUInt32LE(entries.length, 8);
      return [header, entries];
    }),
  );
}

/** A Linux library with these bytes as its GPU code. */
function withGpuCode(path, bytes, names = []) {
  const source = `__attribute__((section(".nv_fatbin"), aligned(8))) const char code[] = {${[...bytes]}};`;
  return needing(path, names, [], source);
}

/** The bytes of an x64 DLL that has imports and GPU code, and nothing to run. */
function dll({ imports = [], delayed = [], code = Buffer.alloc(0), machine = 0x8664 } = {}) {
  const [TABLES, DELAYED, NAMES, CODE] = [0x200, 0x300, 0x400, 0x600];
  const bytes = Buffer.concat([Buffer.alloc(CODE), code]);
  bytes.write('MZ');
  bytes.writeUInt32LE(64, 60);
  bytes.write('PE', 64);
  bytes.writeUInt16LE(machine, 68);
  bytes.writeUInt16LE(2, 70);
  bytes.writeUInt16LE(240, 84);
  bytes.writeUInt16LE(0x20b, 88);
  bytes.writeUInt32LE(16, 88 + 108);
  bytes.writeUInt32LE(TABLES, 88 + 120);
  bytes.writeUInt32LE(DELAYED, 88 + 216);
  for (const [index, [name, start, size]] of [
    ['.rdata', TABLES, CODE - TABLES],
    ['.nv_fatb', CODE, code.length],
  ].entries()) {
    const at = 328 + 40 * index;
    bytes.write(name, at);
    for (const [field, value] of [size, start, size, start].entries()) bytes.writeUInt32LE(value, at + 8 + 4 * field);
  }
  let next = NAMES;
  const addName = (name, field) => {
    bytes.writeUInt32LE(next, field);
    next += bytes.write(name, next) + 1;
  };
  for (const [index, name] of imports.entries()) addName(name, TABLES + 20 * index + 12);
  for (const [index, name] of delayed.entries()) addName(name, DELAYED + 32 * index + 4);
  return bytes;
}

module.exports = { calling, dll, fatBinary, imitatedDriver, llamaBuild, needing, versioned, withGpuCode };
