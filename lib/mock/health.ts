import { checkOptions, shown } from '../arguments/options';
import { oneOf } from '../arguments/suggest';
import { command, flag, wholeNumber } from './command';

/** What NVML says of a mocked device. What is left out stays as it is. */
export interface MockHealth {
  /** The GPU has fallen off the bus. CUDA's calls on it fail too. */
  lost?: boolean;
  /** How many uncorrectable memory errors it has had. `true` is one. */
  uncorrectableEcc?: number | boolean;
  /** A row of memory waits for a reset to be remapped. */
  remapPending?: boolean;
  thermalSlowdown?: boolean;
  /** What the driver asks for. */
  recoveryAction?: 'none' | 'reset' | 'reboot';
}

const STATES = ['lost', 'uncorrectableEcc', 'remapPending', 'thermalSlowdown', 'recoveryAction'];
/** By NVML's numbers. */
export const RECOVERY_ACTIONS = ['none', 'reset', 'reboot'];

export function healthCommand(device: number, deviceCount: number, health: MockHealth): string {
  if (!Number.isInteger(device) || device < 0 || device >= deviceCount)
    throw new RangeError(`The mock has ${deviceCount} CUDA device(s), and none with the index ${shown(device)}`);
  checkOptions('health', health, STATES);
  const { uncorrectableEcc: ecc, recoveryAction: action } = health;
  return command('health', {
    device,
    lost: flag('lost', health.lost),
    uncorrectableEcc: typeof ecc === 'boolean' ? ecc : wholeNumber('uncorrectableEcc', ecc, 0),
    remapPending: flag('remapPending', health.remapPending),
    thermalSlowdown: flag('thermalSlowdown', health.thermalSlowdown),
    recoveryAction:
      action === undefined ? undefined : RECOVERY_ACTIONS.indexOf(oneOf('recovery action', action, RECOVERY_ACTIONS)),
  });
}
