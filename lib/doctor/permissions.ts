// Under a permission model, a file that may not be read looks like one that is not there. The doctor asks first.
import { permission } from '../errors/process-error';

interface Need {
  node: { scope: string; flag: string };
  deno: { name: string; flag: string };
}

const READ: Need = {
  node: { scope: 'fs.read', flag: '--allow-fs-read=*' },
  deno: { name: 'read', flag: '--allow-read' },
};
const RUN: Need = {
  node: { scope: 'child', flag: '--allow-child-process' },
  deno: { name: 'run', flag: '--allow-run' },
};
// Deno opens /proc, /sys and /dev only with every permission.
const DEVICES: Need = {
  node: { scope: 'fs.write', flag: '--allow-fs-write=*' },
  deno: { name: 'write', flag: '--allow-all' },
};

const NEEDS = { read: [READ], scan: [READ, RUN], machine: [READ, RUN, DEVICES] };

const { Deno } = globalThis as { Deno?: { permissions: { querySync(which: { name: string }): { state: string } } } };

/** The flags that are missing for reading files, scanning for this machine or examining it, as text. Empty where none is. */
export function missingPermissions(task: keyof typeof NEEDS): string {
  return NEEDS[task]
    .flatMap(({ node, deno }) => {
      if (Deno) return Deno.permissions.querySync({ name: deno.name }).state === 'granted' ? [] : [deno.flag];
      return permission()?.has(node.scope, node.scope === 'child' ? undefined : '/proc') === false ? [node.flag] : [];
    })
    .join(' ');
}
