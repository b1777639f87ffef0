// What NVML's readings mean. A reading that a GPU does not offer is undefined, and is never a problem.
import type { StatusError } from '../errors/status-error';
import type { NvmlReadings } from '../native/nvml-bindings';
import type { HealthProblem } from './types';

export const CLOCK_REASONS = { HwSlowdown: 0x8, HwThermalSlowdown: 0x40, HwPowerBrakeSlowdown: 0x80 };
export const RECOVERY_ACTIONS = { NONE: 0, GPU_RESET: 1, NODE_REBOOT: 2, DRAIN_P2P: 3, DRAIN_AND_RESET: 4 };

export type Readings = Partial<NvmlReadings> & {
  /** The names of the statuses with which any reading failed. */
  statuses: string[];
};

const RESET = 'Stop all work on this GPU and reset it (`nvidia-smi --gpu-reset`), or reboot.';
const SERVICE = 'If it recurs, have the card serviced or replaced.';
const FIND_CAUSE = 'On Linux, `dmesg | npx gpu-errors explain` names the fault behind it.';

const slowedBy = ({ clockReasons = 0 }: Readings, reasons: number) => (clockReasons & reasons) !== 0;

const PROBLEMS: readonly (HealthProblem & { applies(readings: Readings): boolean | undefined })[] = [
  {
    id: 'health/lost',
    applies: ({ statuses }) => statuses.includes('NVML_ERROR_GPU_IS_LOST'),
    description: 'The GPU is lost, and no longer answers',
    blame: 'hardware',
    hint: "Reboot. If it recurs, check the card's power supply, seating and temperature.",
  },
  {
    id: 'health/uncorrectable-ecc',
    applies: ({ uncorrectedErrors = 0 }) => uncorrectedErrors > 0,
    description: 'The GPU has had memory errors that ECC could not correct',
    blame: 'hardware',
    hint: `${RESET} ${SERVICE}`,
  },
  {
    id: 'health/remap-failed',
    applies: ({ remapping }) => remapping?.failed,
    description: 'A faulty memory row could not be remapped',
    blame: 'hardware',
    hint: 'Take this GPU out of service, and have the card replaced.',
  },
  {
    id: 'health/remap-pending',
    applies: ({ remapping }) => remapping?.pending,
    description: 'A faulty memory row is waiting to be remapped',
    blame: 'hardware',
    hint: `${RESET} The remapping takes effect then.`,
  },
  {
    id: 'health/thermal-slowdown',
    applies: (readings) => slowedBy(readings, CLOCK_REASONS.HwThermalSlowdown),
    description: 'The GPU is too hot, and has slowed itself down',
    blame: 'hardware',
    hint: "Check the card's fans, the airflow around it and the room's temperature.",
  },
  {
    id: 'health/power-brake',
    applies: (readings) => slowedBy(readings, CLOCK_REASONS.HwPowerBrakeSlowdown),
    description: "The machine's power supply has slowed the GPU down",
    blame: 'hardware',
    hint: "Check the power supply's rating and the card's power cables.",
  },
  {
    id: 'health/hardware-slowdown',
    // The two reasons above set this bit too.
    applies: (readings) =>
      slowedBy(readings, CLOCK_REASONS.HwSlowdown) &&
      !slowedBy(readings, CLOCK_REASONS.HwThermalSlowdown | CLOCK_REASONS.HwPowerBrakeSlowdown),
    description: 'The GPU has slowed itself down to protect its hardware',
    blame: 'hardware',
    hint: "Check the card's cooling and its power supply.",
  },
  {
    id: 'health/needs-reset',
    applies: ({ recoveryAction, statuses }) =>
      recoveryAction === RECOVERY_ACTIONS.GPU_RESET ||
      recoveryAction === RECOVERY_ACTIONS.DRAIN_AND_RESET ||
      statuses.includes('NVML_ERROR_RESET_REQUIRED'),
    description: 'The driver asks for a reset of the GPU',
    blame: 'unclear',
    hint: `${RESET} ${FIND_CAUSE}`,
  },
  {
    id: 'health/needs-reboot',
    applies: ({ recoveryAction }) => recoveryAction === RECOVERY_ACTIONS.NODE_REBOOT,
    description: 'The driver asks for a reboot',
    blame: 'unclear',
    hint: `Reboot the machine, since a reset of the GPU is not enough. ${FIND_CAUSE}`,
  },
  {
    id: 'health/needs-drain',
    applies: ({ recoveryAction }) => recoveryAction === RECOVERY_ACTIONS.DRAIN_P2P,
    description: 'The driver asks for the traffic between GPUs to stop',
    blame: 'unclear',
    hint: `Stop the processes that use several GPUs, and check again for the driver's next request. ${FIND_CAUSE}`,
  },
];

export function problemsIn(readings: Readings): HealthProblem[] {
  return PROBLEMS.filter(({ applies }) => applies(readings)).map(({ applies: _, ...problem }) => problem);
}

/** The problem of a GPU that cannot be opened or give its memory, for a reason that is none of the above. */
export function unreachable({ message, category, hint }: StatusError): HealthProblem {
  const blame = category === 'hardware' ? 'hardware' : 'unclear';
  return { id: 'health/unreachable', description: `The GPU does not answer: ${message}`, blame, hint };
}
