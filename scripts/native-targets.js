// The sources and flags of the C++, for binding.gyp, CMakeLists.txt and the cross build.
// `node scripts/native-targets.js TARGET LIST [ROOT]` prints one list, an item per line.
const { readdirSync } = require('node:fs');
const { join } = require('node:path');

/** @param {string} folder */
const sourcesIn = (folder) =>
  readdirSync(join(__dirname, '..', folder))
    .filter((name) => name.endsWith('.cc'))
    .sort()
    .map((name) => `${folder}/${name}`);

/**
 * Paths are relative to the package. `flags` are for GCC and Clang, and `linkFlags` for Linux.
 * @param {string} root The package's folder, as seen from where the linker runs.
 */
function nativeTargets(root = '.') {
  const flags = ['-std=c++17', '-O2', '-fexceptions', '-frtti', '-fvisibility=hidden'];
  // Each file binds to its own symbols, so that a real libcuda cannot capture the mock's inner calls, nor Node's C++
  // runtime those of a prebuild that carries its own.
  const symbolic = '-Wl,-Bsymbolic';
  return {
    addon: {
      sources: sourcesIn('native/addon'),
      includes: ['native/include'],
      defines: ['NOMINMAX', 'NAPI_VERSION=8', 'NAPI_CPP_EXCEPTIONS'],
      flags,
      linkFlags: [symbolic],
    },
    mock: {
      sources: sourcesIn('native/mock'),
      includes: [],
      defines: ['NOMINMAX'],
      // An install from source compiles it, and it has little to gain from more.
      flags: flags.map((flag) => flag.replace('-O2', '-O1')),
      // It keeps its state when a client closes it. A function that its table calls simulated has to be defined.
      linkFlags: [symbolic, '-Wl,-z,nodelete', '-Wl,-z,defs', `-Wl,--version-script=${root}/native/mock/exports.map`],
    },
    // For Linux only.
    audit: {
      sources: sourcesIn('native/mock-audit'),
      includes: [],
      defines: [],
      flags: ['-std=c++17', '-O2', '-fno-exceptions', '-fvisibility=hidden'],
      linkFlags: ['-Wl,--as-needed'],
    },
  };
}

module.exports = { nativeTargets };

if (require.main === module) {
  const [target = '', list = '', root] = process.argv.slice(2);
  console.log(Reflect.get(Reflect.get(nativeTargets(root), target), list).join('\n'));
}
