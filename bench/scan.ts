// Listing a library's architectures, on the builds of node-llama-cpp that scripts/install-scan-samples.sh installs.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import vendor from '../scripts/vendor';
import { compare, execute, node, type Row } from './measure';

const builds = join(vendor.root, 'llama-builds/node_modules/@node-llama-cpp');
const LIBRARIES = {
  'CUDA 13': join(builds, 'linux-x64-cuda/bins/linux-x64-cuda/libggml-cuda.so'),
  'CUDA 12': join(builds, 'linux-x64-cuda-ext/bins/linux-x64-cuda/fallback/libggml-cuda.so'),
};

const megabytes = (path: string) => `${Math.round(statSync(path).size / 1e6)} MB`;

/** The first scan in a fresh process. `processMs` has Node's start and the import too. */
function scan(library: string): { scanMs: number; processMs: number; peakMib: number } {
  const { ms, stdout } = node(`const { doctor } = require('gpu-errors');
    const start = performance.now();
    doctor({ scan: ${JSON.stringify(library)}, capability: 86 }).then((report) =>
      console.log(JSON.stringify([performance.now() - start, process.resourceUsage().maxRSS, report])))`);
  if (!stdout.includes('cubins for sm_86')) throw new Error(`The scan should list sm_86, but gave ${stdout}`);
  const [scanMs, peakKib] = JSON.parse(stdout);
  return { scanMs, processMs: ms, peakMib: peakKib / 1024 };
}

export function measureScan(): Row[] {
  const cuobjdump = (library: string) => execute(join(vendor.root, 'nvcc13/bin/cuobjdump'), ['-lelf', library]);
  const speeds = Object.entries(LIBRARIES).flatMap(([name, library]) => {
    const against = (key: 'scanMs' | 'processMs') => ({
      baseline: 'cuobjdump -lelf',
      ...compare(
        6,
        'ms',
        () => scan(library)[key],
        () => cuobjdump(library).ms,
      ),
    });
    return [
      { what: `scan of llama.cpp for ${name}, ${megabytes(library)}`, must: 0.1, ...against('scanMs') },
      { what: "the same with Node's start and the import", ...against('processMs') },
    ];
  });
  const [small, large] = [LIBRARIES['CUDA 13'], LIBRARIES['CUDA 12']];
  const peak = (library: string) => () => scan(library).peakMib;
  const memory = compare(6, 'MiB', peak(large), peak(small));
  return [
    ...speeds,
    { what: `scan's peak memory on ${megabytes(large)}`, baseline: `on ${megabytes(small)}`, must: 1.1, ...memory },
  ];
}
