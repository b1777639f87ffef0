// What the mock's NVML says of the machine. native/mock/nvml/report.h has the other side.
import { openMock } from '../library';

export interface Reading {
  status: number;
  /** The text of the status, where that is not 0. */
  value: string;
}

export interface Readings {
  get(key: string): Reading;
  processes: { pid: string; bytes: number }[];
}

const NOT_SUPPORTED: Reading = { status: 3, value: 'Not Supported' };

/** The readings of the machine, and of each device. A device's include the machine's. */
export function readMachine(): { machine: Readings; devices: Readings[] } {
  const machine = new Map<string, Reading>();
  const devices: Readings[] = [];
  let current = machine;
  for (const row of openMock().control('nvml-report').split('\n')) {
    const [, key = '', status, value = ''] = /^(\w+) (\d+) (.*)$/s.exec(row) ?? [];
    if (key === 'device') {
      const own = new Map([['index', { status: 0, value: String(devices.length) }]]);
      // What a device that cannot be reached lacks has the status of that failure.
      const missing = Number(status) === 0 ? NOT_SUPPORTED : { status: Number(status), value };
      devices.push({ get: (name) => own.get(name) ?? machine.get(name) ?? missing, processes: [] });
      current = own;
    }
    const [pid = '', bytes] = value.split(' ');
    if (key === 'process') devices.at(-1)?.processes.push({ pid, bytes: Number(bytes) });
    else current.set(key, { status: Number(status), value });
  }
  return { machine: { get: (name) => machine.get(name) ?? NOT_SUPPORTED, processes: [] }, devices };
}
