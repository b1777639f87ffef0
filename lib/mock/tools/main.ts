// The programs that a child of the mock finds on its PATH. stand-ins.ts writes the scripts that start this.
import { openMock } from '../library';
import { lspci } from './lspci';
import { nvidiaSmi } from './nvidia-smi';

const [tool, ...args] = process.argv.slice(2);

// A reader that has seen enough, such as head, is no failure.
process.stdout.on('error', () => {});
// Also for a refused option, or `gpu-errors mock` would say that the mock was never loaded.
openMock();
process.exitCode = (tool === 'lspci' ? lspci : nvidiaSmi)(args);
