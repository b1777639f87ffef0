// The folders where GPU libraries usually live when the system's loader does not know them.

import { readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { nodeModule } from '../node-modules';
import { mayExist } from './file-errors';
import { setting } from './settings';

const TOOLKIT_VARIABLES = ['CUDA_PATH', 'CUDA_HOME', 'CONDA_PREFIX', 'ROCM_PATH', 'HIP_PATH'];
const windows = process.platform === 'win32';
const TOOLKIT_FOLDERS = windows
  ? ['bin', 'bin/x64', 'Library/bin']
  : ['lib64', 'lib', `targets/${process.arch === 'arm64' ? 'sbsa' : 'x86_64'}-linux/lib`];
/** WSL, Kubernetes device plugins, NixOS and the defaults of CUDA and ROCm. */
const FIXED = windows
  ? []
  : ['/usr/lib/wsl/lib', '/usr/local/nvidia/lib64', '/run/opengl-driver/lib', '/usr/local/cuda/lib64', '/opt/rocm/lib'];

/** The folders in a variable such as PATH. */
export function pathList(variable: string): string[] {
  return setting(variable)?.split(delimiter).filter(Boolean) ?? [];
}

/** The paths in a folder, or none where it cannot be read. */
export function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The library folders of NVIDIA's pip wheels, in every Python that can be found. */
export function wheelFolders(): string[] {
  const prefixes = [setting('VIRTUAL_ENV'), setting('CONDA_PREFIX'), join(nodeModule('os').homedir(), '.local')]
    .concat(pathList('PATH').map((folder) => (windows ? folder : dirname(folder))))
    .filter((prefix) => prefix !== undefined);
  const pythons = [...new Set(prefixes)].flatMap((prefix) =>
    windows ? [join(prefix, 'Lib')] : entriesOf(join(prefix, 'lib')).filter((path) => /\/python3[^/]*$/.test(path)),
  );
  return pathList('PYTHONPATH')
    .concat(pythons.flatMap((python) => [join(python, 'site-packages'), join(python, 'dist-packages')]))
    .flatMap((packages) => entriesOf(join(packages, 'nvidia')))
    .flatMap((wheel) => (windows ? [join(wheel, 'bin'), join(wheel, 'bin/x86_64')] : [join(wheel, 'lib')]));
}

/** The fallback folders that exist on this machine, in the order to try them. */
export function fallbackFolders(): string[] {
  const toolkits = TOOLKIT_VARIABLES.flatMap((name) => setting(name) ?? []).flatMap((root) =>
    TOOLKIT_FOLDERS.map((folder) => join(root, folder)),
  );
  return [...new Set([...toolkits, ...wheelFolders(), ...FIXED])].filter(mayExist);
}
