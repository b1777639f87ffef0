import type { ProbeResults } from '../isolated/probe';
import type { Machine } from './machine';

/** What the checks judge. */
export interface Findings {
  probe: ProbeResults;
  /** Only Linux is read. */
  machine: Machine | undefined;
}

export const hasNvidiaGpu = (machine: Machine | undefined) => Boolean(machine?.nvidiaGpus || machine?.kernelModule);
