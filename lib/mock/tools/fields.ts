// The fields of nvidia-smi's queries.
import { RECOVERY_ACTIONS } from '../health';
import type { Readings } from './readings';

export interface Field {
  /** The first is the heading. */
  names: string[];
  reading: string;
  unit?: string;
  show?(value: string): string;
}

export const mebibytes = (bytes: string | number) => String(Math.round(Number(bytes) / 2 ** 20));
const watts = (milliwatts: string) => (Number(milliwatts) / 1000).toFixed(2);
const hex = (digits: number) => (value: string) =>
  `0x${Number(value).toString(16).toUpperCase().padStart(digits, '0')}`;
const yesOrNo = (value: string) => (value === '0' ? 'No' : 'Yes');
const capitalised = (word = '') => word.charAt(0).toUpperCase() + word.slice(1);

const field = (names: string, reading: string, rest?: Partial<Field>): Field => ({
  names: names.split(' '),
  reading,
  ...rest,
});
const reason = (name: string, bit: number) =>
  field(`clocks_event_reasons.${name} clocks_throttle_reasons.${name}`, 'clockReasons', {
    show: (value) => (Number(value) & bit ? 'Active' : 'Not Active'),
  });

export const GPU_FIELDS = [
  field('timestamp', 'index', {
    show: () => new Date().toISOString().replaceAll('-', '/').replace('T', ' ').slice(0, -1),
  }),
  field('index', 'index'),
  field('count', 'count'),
  field('name gpu_name', 'name'),
  field('uuid gpu_uuid', 'uuid'),
  field('driver_version', 'driver'),
  field('compute_cap', 'capability'),
  field('pci.bus_id gpu_bus_id', 'busId'),
  field('pci.device_id', 'deviceId', { show: hex(8) }),
  field('pci.sub_device_id', 'subsystemId', { show: hex(8) }),
  ...['total', 'used', 'free'].map((part) => field(`memory.${part}`, part, { unit: 'MiB', show: mebibytes })),
  field('utilization.gpu', 'utilization', { unit: '%' }),
  field('utilization.memory', 'memoryUtilization', { unit: '%' }),
  field('fan.speed', 'fan', { unit: '%' }),
  field('temperature.gpu', 'temperature'),
  field('temperature.memory', 'memoryTemperature'),
  field('power.draw', 'power', { unit: 'W', show: watts }),
  field('power.limit', 'powerLimit', { unit: 'W', show: watts }),
  field('enforced.power.limit', 'powerLimit', { unit: 'W', show: watts }),
  field('clocks.current.graphics clocks.gr', 'clock', { unit: 'MHz' }),
  field('clocks.current.sm clocks.sm', 'clock', { unit: 'MHz' }),
  field('clocks.current.memory clocks.mem', 'memoryClock', { unit: 'MHz' }),
  field('clocks.max.graphics clocks.max.gr', 'maxClock', { unit: 'MHz' }),
  field('clocks.max.sm', 'maxClock', { unit: 'MHz' }),
  field('clocks.max.memory clocks.max.mem', 'maxMemoryClock', { unit: 'MHz' }),
  field('clocks_event_reasons.active clocks_throttle_reasons.active', 'clockReasons', { show: hex(16) }),
  reason('gpu_idle', 0x1),
  reason('hw_slowdown', 0x8),
  reason('hw_thermal_slowdown', 0x40),
  reason('hw_power_brake_slowdown', 0x80),
  field('ecc.errors.uncorrected.volatile.total', 'ecc'),
  field('ecc.errors.uncorrected.aggregate.total', 'ecc'),
  field('remapped_rows.pending', 'remapPending', { show: yesOrNo }),
  field('remapped_rows.failure', 'remapFailed', { show: yesOrNo }),
  field('gpu_recovery_action', 'recoveryAction', { show: (value) => capitalised(RECOVERY_ACTIONS[Number(value)]) }),
];

export const PROCESS_FIELDS = [
  ...GPU_FIELDS.filter(({ names }) => names[0] === 'timestamp'),
  field('gpu_name', 'name'),
  field('gpu_uuid', 'uuid'),
  field('gpu_bus_id', 'busId'),
  field('pid', 'pid'),
  field('process_name name', 'processName'),
  field('used_gpu_memory used_memory', 'usedMemory', { unit: 'MiB', show: mebibytes }),
];

/** A device's readings, with those of each of its processes. The mock knows no process's name. */
export const perProcess = (device: Readings): Readings[] =>
  device.processes.map(({ pid, bytes }) => {
    const own: Record<string, string> = { pid, usedMemory: String(bytes), processName: '[Not Found]' };
    return { get: (key) => (own[key] ? { status: 0, value: own[key] } : device.get(key)), processes: [] };
  });

export function cell({ reading, unit, show }: Field, readings: Readings, withUnit = true): string {
  const { status, value } = readings.get(reading);
  if (status !== 0) return value === 'Not Supported' ? '[N/A]' : `[${value}]`;
  return [show?.(value) ?? value, withUnit && unit].filter(Boolean).join(' ');
}
