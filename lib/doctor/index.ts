import { checkOptions, checkTimeout } from '../arguments/options';
import { type ProbeOptions, probe, probeApis } from '../isolated/probe';
import { headline } from './api-checks';
import { type DoctorCheck, fail, skip } from './check';
import type { Findings } from './findings';
import { linuxChecks } from './linux-checks';
import { LinuxLoader } from './linux-loader';
import { readMachine } from './machine';
import { missingPermissions } from './permissions';
import { checkSystem, runtimeChecks } from './runtime-checks';
import { requireScannable, scan } from './scan';
import { checkIgnore } from './scan/ignore';
import { describeTarget, namedTarget, thisMachine } from './scan/target';
import { WindowsLoader } from './windows-loader';

export type { DoctorCheck };

/** Options of `doctor()`. */
export interface DoctorOptions extends ProbeOptions {
  /** A folder, such as `node_modules`, whose native files are to be read: will they load, and run on the GPU? */
  scan?: string | undefined;
  /** Globs for the paths that the scan leaves out, such as `'*-vulkan'`. */
  ignore?: string | readonly string[] | undefined;
  /** The compute capability of another machine's GPU, for the scan to answer for: `'7.5'`, `'75'` or `'sm_75'`. */
  capability?: string | number | undefined;
  /** The NVIDIA driver of another machine, for the scan to answer for: `'580'` or `'580.65.06'`. */
  driver?: string | number | undefined;
}

/** What `doctor()` found. */
export interface DoctorReport {
  /** No check failed. */
  ok: boolean;
  /** One line on which APIs work, or on the other machine that the scan answered for. */
  summary?: string;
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

const toReport = (summary: string, checks: DoctorCheck[]): DoctorReport => ({
  ok: checks.every(({ status }) => status !== 'fail'),
  summary,
  checks,
});

/** A scan that was asked for and refused must not pass a CI gate. */
const refusedScan = (flags: string) => [
  { id: 'scan', ...fail('The scan is not permitted', `Allow it with ${flags}.`) },
];

/**
 * Checks this machine for the usual causes of GPU failures. With `scan`, it also says whether the native files under a
 * folder will load and run here, or with `capability` or `driver` on another machine.
 * @example
 * const { checks } = await doctor({ scan: 'node_modules' });
 * const { ok } = await doctor({ scan: 'node_modules', capability: '7.5', driver: '580' });
 */
export async function doctor(options: DoctorOptions = {}): Promise<DoctorReport> {
  checkOptions('doctor', options, ['scan', 'ignore', 'capability', 'driver', 'timeoutMs']);
  const timeoutMs = options.timeoutMs === undefined ? undefined : checkTimeout(options.timeoutMs);
  const ignore = checkIgnore(options.ignore);
  const other = namedTarget(options.capability, options.driver);
  if (options.scan === undefined && (other || ignore.length > 0))
    throw new RangeError('capability, driver and ignore are for a scan. Name its folder, as in --scan node_modules');

  const linux = process.platform === 'linux';
  const toScan = missingPermissions(linux && !other ? 'scan' : 'read');
  const folder = options.scan === undefined || toScan ? undefined : requireScannable(options.scan);
  if (other) {
    const checks = folder ? scan(folder, { ignore, target: other, loader: undefined }) : refusedScan(toScan);
    const summary = `This answers for ${describeTarget(other)}, and not for this machine.`;
    return toReport(summary, [{ id: 'system', ...checkSystem() }, ...checks]);
  }

  const toRead = linux && missingPermissions('machine');
  const linuxLoader = linux && !toScan ? new LinuxLoader() : undefined;
  // The probe comes first, because a driver makes its device nodes when it starts.
  const report = await probe({ timeoutMs, apis: probeApis });
  const checks = toRead
    ? diagnose({ probe: report, machine: undefined }, skip(`Skipped: this check needs ${toRead}`))
    : diagnose({ probe: report, machine: linuxLoader && readMachine('/', linuxLoader) });
  if (folder) {
    const loader = process.platform === 'win32' ? new WindowsLoader() : linuxLoader;
    checks.push(...scan(folder, { ignore, target: thisMachine(report.cuda), loader }));
  } else if (options.scan !== undefined) checks.push(...refusedScan(toScan));
  return toReport(headline(report), checks);
}
