// GPU files that a package downloads in its install script, and so lacks wherever that script did not run.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { encodePath } from '../../native/file-names';
import { compareVersions } from '../../status/versions';
import { type DoctorCheck, warn } from '../check';
import type { Build } from './builds';
import { labelOf } from './packages';

const DOWNLOADS = [
  {
    package: 'onnxruntime-node',
    since: '1.18',
    system: 'linux-x64',
    beside: 'onnxruntime_binding.node',
    file: 'libonnxruntime_providers_cuda.so',
    title: 'its CUDA provider',
    fix: 'To use the GPU, run `node node_modules/onnxruntime-node/script/install.js`, or install again with scripts allowed. --ignore-scripts, Bun and pnpm leave that download out.',
  },
];

/** Each is a warning, because the package still works on the CPU. */
export function downloadChecks(builds: Build[]): DoctorCheck[] {
  return builds.flatMap(({ file: { path, platform, arch }, owner }) =>
    DOWNLOADS.filter(
      ({ package: name, since, system, beside, file }) =>
        owner.name === name &&
        compareVersions(owner.version ?? since, since) >= 0 &&
        `${platform}-${arch}` === system &&
        basename(path) === beside &&
        !existsSync(encodePath(join(dirname(path), file))),
    ).map(({ file, title, fix }) => ({
      id: `scan:${labelOf(owner)}:${file}`,
      ...warn(`${labelOf(owner)} lacks ${title}, ${file}, and so cannot use CUDA`, fix),
    })),
  );
}
