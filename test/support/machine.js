// What this machine has. A test that needs what is missing skips, or with GPU_ERRORS_TEST_STRICT=1 fails.
const { spawnSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { machine } = require('node:os');
const { isAbsolute, join } = require('node:path');
const vendor = require('../../scripts/vendor');
const { catalogue } = require('../../lib/status/catalogue');

const linux = process.platform === 'linux';
const runs = (program) => !spawnSync(program, ['--version']).error;
const hasGpu = () => existsSync('/proc/driver/nvidia/gpus');

/** Values of OCL_ICD_VENDORS. */
const icd = {
  pocl: '/etc/OpenCL/vendors/pocl.icd',
  oclgrind: '/usr/lib/oclgrind/liboclgrind-rt-icd.so',
};

/** A value of VK_ICD_FILENAMES: Mesa's Vulkan driver for the CPU. Newer packages leave the architecture out of the name. */
const lavapipe = [`lvp_icd.${machine()}.json`, 'lvp_icd.json']
  .map((name) => join('/usr/share/vulkan/icd.d', name))
  .find(existsSync);

/** The same for the one in Debian's Chromium, which Dawn accepts and ggml does not. */
const swiftshader = '/usr/lib/chromium/vk_swiftshader_icd.json';

const FOUND = {
  linux: () => linux,
  compiler: () => linux && runs('c++'),
  pocl: () => existsSync(icd.pocl),
  oclgrind: () => existsSync(icd.oclgrind),
  nvidia: () => existsSync(vendor.driver) && existsSync(vendor.previousDriver),
  lavapipe: () => lavapipe !== undefined,
  hip: () => existsSync(vendor.hip),
  runtimes: () => existsSync(join(vendor.runtimes, '.made-from')),
  'no GPU': () => !hasGpu(),
  'no render node': () => !existsSync('/dev/dri'),
  GPU: hasGpu,
};
/** No installation can provide these. */
const HARDWARE = ['GPU', 'no GPU', 'no render node'];

/** Any other name is a path, a folder that an install script makes beside the vendors' libraries, or a program. */
function isFound(thing) {
  if (FOUND[thing]) return FOUND[thing]();
  if (isAbsolute(thing)) return existsSync(thing);
  return linux && (existsSync(join(vendor.root, thing, '.made-from')) || runs(thing));
}

/** `test`, for a test that needs these. */
function needs(...things) {
  const missing = things.filter((thing) => !isFound(thing));
  if (missing.length === 0) return test;
  const strict = process.env.GPU_ERRORS_TEST_STRICT === '1' && !missing.some((thing) => HARDWARE.includes(thing));
  const refuse = (name) =>
    (strict ? test : test.skip)(`${name.replace(/%[#a-z]/g, '…')} (needs ${missing.join(', ')})`, () => {
      throw new Error(`Missing: ${missing.join(', ')}. docs/architecture.md says how to install it.`);
    });
  return Object.assign(refuse, { each: () => refuse });
}

/** The real library that scripts/install-vendor.sh installed. */
const realLibrary = (id) =>
  catalogue[id].files.linux.flatMap((name) => vendor.libraryDirs.map((dir) => join(dir, name))).find(existsSync);

const stubLibrary = (name) => join(vendor.stubs, name);

module.exports = { icd, lavapipe, needs, realLibrary, stubLibrary, swiftshader, vendor };
