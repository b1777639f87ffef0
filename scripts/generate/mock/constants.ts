// Asks the compiler for the value of each vendor constant that the mock's source names.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import vendor from '../../vendor';
import { root } from '../output';
import { HEADER_FLAGS } from './declarations';

const HEADERS = ['cuda.h', 'cuda_runtime_api.h', 'cusparse.h', 'cublas_v2.h', 'nvml.h', 'CL/cl_layer.h', 'CL/cl_ext.h'];
const CONSTANT =
  /\b(CU_|CUDA_(ERROR|[RC])_|CL_|CUSPARSE_|CUBLAS_|NVML_|cudaError|cudaMemoryType|cudaMemcpy(Host|Device|Default)|nvmlClocks)\w*|\b(MAJOR_VERSION|PATCH_LEVEL)\b/g;

function namesInUse(): string[] {
  const folder = join(root, 'native/mock');
  const code = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(cc|h)$/.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').replace(/\/\/.*|"(?:[^"\\\n]|\\.)*"/g, ''));
  return [...new Set(code.join('\n').match(CONSTANT))].sort();
}

export function readConstants(): [name: string, value: number][] {
  const names = namesInUse();
  const input = `${[...HEADERS, 'stdio.h'].map((header) => `#include <${header}>\n`).join('')}
    int main() { ${names.map((name) => `printf("%lld\\n", (long long)(${name}));`).join('\n')} }`;
  const folder = mkdtempSync(join(tmpdir(), 'gpu-errors-constants-'));
  try {
    const program = join(folder, 'print');
    const includes = vendor.includeDirs.map((dir) => `-I${dir}`);
    execFileSync('cc', ['-w', ...HEADER_FLAGS, ...includes, '-x', 'c', '-', '-o', program], { input });
    const values = execFileSync(program, { encoding: 'utf8' }).split('\n');
    return names.map((name, index) => [name, Number(values[index])]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
