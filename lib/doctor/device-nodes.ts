// Whether the GPU's device files exist, and this user can open them.
import { basename } from 'node:path';
import type { ProbeResults } from '../isolated/probe';
import { fail, ok, skip, type Verdict, warn } from './check';
import { hasNvidiaGpu } from './findings';
import type { Machine } from './machine';

type DeviceNode = Machine['deviceNodes'][number];

const JOIN_GROUP =
  'Join the group that owns them, usually video or render, and log in again. In a container, pass them with --gpus all or --device.';
const JOIN_VIDEO =
  'Join the video group with `sudo usermod -aG video $USER`, and log in again. In a container, add --group-add video.';
const ASK_SCHEDULER =
  'Ask the scheduler for a GPU, as with --gres=gpu:1 in Slurm, or start the container again with --gpus all: a device cgroup keeps this process from them.';

const pathsOf = (nodes: DeviceNode[]) => nodes.map(({ path }) => path).join(', ');

/** The nodes that CUDA uses, on a PC or on a Jetson. */
export const isNvidiaNode = ({ path }: DeviceNode) => basename(path).startsWith('nv');

function deniedVerdict(machine: Machine, denied: DeviceNode[], cudaWorks: boolean): Verdict {
  const summary = `This user may not open ${pathsOf(denied)}`;
  const nvidia = denied.filter(isNvidiaNode);
  // File permissions refuse with EACCES, and a device cgroup with EPERM.
  const byCgroup = ({ error }: DeviceNode) => error === 'EPERM';
  if (cudaWorks) {
    const others = denied.filter((node) => !isNvidiaNode(node) && !byCgroup(node));
    return others.length > 0
      ? warn(`CUDA works, but this user may not open ${pathsOf(others)}, which Vulkan and OpenCL may need`, JOIN_GROUP)
      : ok(`CUDA works on the GPUs that this process was given. Closed to it are ${pathsOf(denied)}`);
  }
  if (nvidia.length > 0 && machine.jetson) return fail(summary, JOIN_VIDEO);
  const fix = denied.every(byCgroup) ? ASK_SCHEDULER : JOIN_GROUP;
  // One GPU that is open shows that the others were kept back on purpose, and that CUDA fails for another reason.
  const isGpu = ({ path }: DeviceNode) => /^nvidia\d/.test(basename(path));
  if (nvidia.length > 0 && nvidia.every(isGpu) && machine.deviceNodes.some((node) => isGpu(node) && !node.error))
    return ok(`This process was given only some of the GPUs. Closed to it are ${pathsOf(denied)}`);
  return (nvidia.length > 0 && hasNvidiaGpu(machine) ? fail : warn)(summary, fix);
}

export function checkDeviceNodes(machine: Machine, { cuda }: ProbeResults): Verdict {
  const denied = machine.deviceNodes.filter(({ error }) => error === 'EACCES' || error === 'EPERM');
  const refusal = denied.length > 0 ? deniedVerdict(machine, denied, cuda.available && !cuda.mock) : undefined;
  if (refusal?.status === 'fail') return refusal;

  const working = machine.deviceNodes.filter(({ error }) => !error);
  const needed = machine.jetson
    ? { nvmap: /^nvmap$/ }
    : { nvidiactl: /^nvidiactl$/, 'nvidia-uvm': /^nvidia-uvm$/, nvidia0: /^nvidia\d/ };
  const lacking = Object.entries(needed).filter(([, name]) => !working.some(({ path }) => name.test(basename(path))));
  if (machine.kernelModule && lacking.length > 0 && !cuda.available) {
    return fail(
      `Missing or dead: ${lacking.map(([name]) => `/dev/${name}`).join(', ')}`,
      machine.jetson
        ? 'Start the container with --runtime nvidia. On the Jetson itself, reinstall the nvidia-l4t kernel packages.'
        : 'On the host, run `sudo nvidia-modprobe -u -c 0`. A container must be started again after that.',
    );
  }
  if (refusal) return refusal;
  return working.length > 0
    ? ok(`This user may open ${pathsOf(working)}`)
    : skip('There is no working GPU device node');
}
