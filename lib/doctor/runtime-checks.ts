// The checks that work on every platform: this package, its settings, and what the drivers themselves say.

import { isAbsolute } from 'node:path';
import { unknownName } from '../arguments/suggest';
import { toResult } from '../check/result';
import { requireAddon } from '../device/access';
import { mockMode } from '../mock/mode';
import { mayExist } from '../native/file-errors';
import { chosenPath } from '../native/resolver';
import { libraryVariables, setting } from '../native/settings';
import { nodeModule } from '../node-modules';
import { packageVersion } from '../package-root';
import { NODE_VARIABLE } from '../process/runtime';
import { libraryIds } from '../status/catalogue';
import { apiChecks } from './api-checks';
import { fail, ok, type Verdict, warn } from './check';
import { type Findings, hasNvidiaGpu } from './findings';

/** Bun, Deno and Electron each report a Node version too. */
const runtimes = () =>
  ['Electron', 'Bun', 'Deno', 'Node']
    .filter((name) => process.versions[name.toLowerCase()])
    .map((name) => `${name} ${process.versions[name.toLowerCase()]}`)
    .join(', ');

export const checkSystem = () =>
  ok(`gpu-errors ${packageVersion}, ${runtimes()}, ${process.platform} ${nodeModule('os').release()} ${process.arch}`);

export const runtimeChecks: Record<string, (findings: Findings) => Verdict> = {
  system: checkSystem,

  addon() {
    const addon = toResult(requireAddon);
    return addon.ok ? ok('The native addon loads') : fail(addon.error.message, addon.error.hint);
  },

  settings({ probe }) {
    try {
      mockMode();
    } catch (error) {
      return fail((error as Error).message, 'Correct GPU_ERRORS_MOCK, or unset it.');
    }
    const listed = (names: string[]) => names.map((name) => `${name}=${setting(name)}`).join(', ');
    const known = ['GPU_ERRORS_MOCK', NODE_VARIABLE, ...Object.values(libraryVariables)];
    const set = known.filter(setting);
    const dangling = libraryIds.filter((id) => {
      const path = setting(libraryVariables[id]) && chosenPath(id);
      return path && isAbsolute(path) && !mayExist(path);
    });
    if (dangling.length > 0) {
      return fail(
        `No such file, or one that this user cannot reach: ${listed(dangling.map((id) => libraryVariables[id]))}`,
        'Correct the variable, or unset it to let the library be searched for.',
      );
    }
    const unknown = Object.keys(process.env).filter((name) => /^GPU_ERRORS_.*LIB/.test(name) && !known.includes(name));
    if (unknown[0])
      return warn(`Not read by this package: ${listed(unknown)}`, unknownName('variable', unknown[0], known).message);
    if (probe.cuda.mock || probe.opencl.mock) {
      return warn(
        `The mock stands in for real hardware. ${listed(set)}`.trim(),
        'To check this machine, run outside the mock and unset these variables.',
      );
    }
    return ok(set.length > 0 ? listed(set) : 'No GPU_ERRORS_ variable is set');
  },

  cuda: apiChecks.cuda,

  'stub-library'({ probe: { cuda }, machine }) {
    const isStub = (path: string) => /[\\/]stubs[\\/]/.test(path);
    const others =
      machine?.libraries.filter((library, index, all) => all[index - 1]?.id !== library.id && isStub(library.path)) ??
      [];
    const stubs = cuda.reason === 'stub-library' ? [cuda.libraryPath] : others.map(({ path }) => path);
    if (stubs.length === 0) return ok('No stub library is in the way');
    const real = cuda.reason === 'stub-library' && machine?.libraries.filter(({ id }) => id === 'cuda')[1]?.path;
    return fail(
      `${stubs.join(', ')} is the toolkit's stub, which is only for linking${real ? `, and it hides ${real}` : ''}`,
      'Take its folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d, and remove any link that was made to it.',
    );
  },

  'visible-devices'({ machine }) {
    const value = process.env.CUDA_VISIBLE_DEVICES;
    if (value === undefined) return ok('CUDA_VISIBLE_DEVICES is not set');
    const summary = `CUDA_VISIBLE_DEVICES is ${value === '' ? 'empty' : JSON.stringify(value)}`;
    // The driver reads the list up to its first entry that is no index or UUID.
    if (/^\s*(\d|GPU-|MIG-)/.test(value)) return ok(summary);
    return (hasNvidiaGpu(machine) ? fail : warn)(
      `${summary}, which hides every GPU`,
      'Unset it, or list the GPUs to use by number, as in CUDA_VISIBLE_DEVICES=0.',
    );
  },

  opencl: apiChecks.opencl,
  vulkan: apiChecks.vulkan,
};
