// The machine's own lspci, followed by the mock's cards. Tools find a card there before they ask nvidia-smi about it.
import { spawnSync } from 'node:child_process';
import { readMachine } from './readings';

const NOT_FOUND = 127;

export function lspci(args: string[]): number {
  const PATH = process.env.PATH?.split(':').filter((folder) => !/\/gpu-errors-mock-\w+\/bin$/.test(folder));
  const { status, error } = spawnSync('lspci', args, {
    env: { ...process.env, PATH: PATH?.join(':') },
    stdio: 'inherit',
  });
  // Any other option selects devices or changes the form of the list.
  if (!args.every((arg) => /^-v+$/.test(arg))) {
    if (error) process.stderr.write("lspci: this machine has none, and the gpu-errors mock's takes only -v\n");
    return status ?? NOT_FOUND;
  }
  for (const device of readMachine().devices) {
    const name = device.get('name');
    const slot = device.get('busId').value.slice(-7).toLowerCase();
    // Readers drop what is in brackets, so the label comes first.
    const line = `${slot} 3D controller: NVIDIA Corporation Mock ${name.status === 0 ? name.value : 'GPU'}`;
    process.stdout.write(args.length > 0 ? `${line}\n\tKernel driver in use: nvidia\n\n` : `${line}\n`);
  }
  return 0;
}
