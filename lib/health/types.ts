import type { GpuProcess } from '../native/nvml-bindings';
import type { Blame } from '../status/facts';

/** Something that is wrong with a GPU. */
export interface HealthProblem {
  /** Stable, such as `'health/lost'`. */
  id: string;
  description: string;
  blame: Blame;
  /** What to do. */
  hint: string;
}

/** One NVIDIA GPU. What it does not say is null, and of a lost GPU that is all but its index. */
export interface DeviceHealth {
  /** NVML's index, which ignores CUDA_VISIBLE_DEVICES and may differ from CUDA's. */
  index: number;
  uuid: string | null;
  name: string | null;
  /** In bytes. */
  totalMemory: number | null;
  freeMemory: number | null;
  /** The processes that use it, the largest first. */
  processes: GpuProcess[];
  problems: HealthProblem[];
}

/** Why NVML gave no answer. The first three mean that there is no GPU to ask about. */
export type HealthReason =
  'no-library' | 'no-driver' | 'no-device' | 'driver-mismatch' | 'crashed' | 'timeout' | 'error';
