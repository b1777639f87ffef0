import { checkOptions, checkTimeout } from '../arguments/options';
import { type ProbeOptions, probe } from '../isolated/probe';
import { type DoctorCheck, fail, skip } from './check';
import { linuxChecks } from './linux-checks';
import { Loader } from './loader';
import { readMachine } from './machine';
import { missingPermissions } from './permissions';
import { type Findings, runtimeChecks } from './runtime-checks';
import { requireScannable, scan } from './scan';

export type { DoctorCheck };

/** Options of `doctor()`. */
export interface DoctorOptions extends ProbeOptions {
  /** A folder, such as `node_modules`, whose native files are to be read for missing GPU libraries. */
  scan?: string | undefined;
}

/** What `doctor()` found. */
export interface DoctorReport {
  /** No check failed. */
  ok: boolean;
  checks: DoctorCheck[];
}

const LINUX_ONLY = skip('Skipped: this check is for Linux only');

export function diagnose(findings: Findings, unread = LINUX_ONLY): DoctorCheck[] {
  const { machine, probe: report } = findings;
  return [
    ...Object.entries(runtimeChecks).map(([id, check]) => ({ id, ...check(findings) })),
    ...Object.entries(linuxChecks).map(([id, check]) => ({ id, ...(machine ? check(machine, report) : unread) })),
  ];
}

/**
 * Checks this machine for the usual causes of GPU failures. With `scan`, it also names the GPU libraries that the
 * native files under a folder need and lack.
 * @example
 * const { checks } = await doctor({ scan: 'node_modules' });
 */
export async function doctor(options: DoctorOptions = {}): Promise<DoctorReport> {
  checkOptions('doctor', options, ['scan', 'timeoutMs']);
  const timeoutMs = options.timeoutMs === undefined ? undefined : checkTimeout(options.timeoutMs);
  const linux = process.platform === 'linux';
  const toScan = linux && missingPermissions('scan');
  const toRead = linux && missingPermissions('machine');
  const folder = options.scan === undefined || toScan ? undefined : requireScannable(options.scan);
  const loader = linux && !toScan ? new Loader() : undefined;
  // The probe comes first, because a driver makes its device nodes when it starts.
  const report = await probe({ timeoutMs });
  const checks = toRead
    ? diagnose({ probe: report, machine: undefined }, skip(`Skipped: this check needs ${toRead}`))
    : diagnose({ probe: report, machine: loader && readMachine('/', loader) });
  if (folder) checks.push(...(loader ? scan(folder, loader) : [{ id: 'scan', ...LINUX_ONLY }]));
  // A scan that was asked for and refused must not pass a CI gate.
  if (toScan && options.scan !== undefined)
    checks.push({ id: 'scan', ...fail('The scan is not permitted', `Allow it with ${toScan}.`) });
  return { ok: checks.every(({ status }) => status !== 'fail'), checks };
}
