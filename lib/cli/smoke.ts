import { briefly } from '../device/reason';
import { formatError, indent, printable } from '../errors/format';
import { type SmokeOptions, type SmokeReport, type SmokeTarget, smokeTest } from '../isolated/smoke';
import { type Command, EXIT, JSON_FLAG } from './command';
import { paint, print, printJson, progress } from './terminal';
import { readTimeout } from './timeout';

const COLOURS = { passed: 'green', failed: 'red', unavailable: 'yellow' } as const;

function describe({ api, device, mock, status, steps, error, fallbackCause }: SmokeTarget): string {
  const skipped = steps.filter((step) => step.status === 'skipped').map(({ name }) => name);
  const ms = Math.round(steps.reduce((sum, step) => sum + step.ms, 0));
  const detail = {
    passed: `(${steps.length - skipped.length} steps in ${ms} ms${skipped.length > 0 ? `; skipped ${skipped.join(', ')}` : ''})`,
    failed: `in step ${steps.at(-1)?.name}`,
    unavailable: error && briefly(error),
  }[status];
  const line = [mock && '[mock]', device, detail, fallbackCause && `standing in: ${briefly(fallbackCause)}`]
    .filter(Boolean)
    .join(' ');
  const head = `${paint(COLOURS[status], status.padEnd(11))}  ${api.padEnd(8)}  ${printable(line)}`;
  return status === 'failed' ? `${head}\n${indent(formatError(error), 2)}` : head;
}

function printReport({ ok, targets, missing }: SmokeReport): void {
  for (const target of targets) print(describe(target));
  for (const api of missing) {
    const error = targets.find((target) => target.api === api)?.error;
    const why = error
      ? formatError(error)
      : 'Only the mock answered, and neither --mock nor GPU_ERRORS_MOCK asked for it.';
    print(`\n${api} is required, and is not available.\n${indent(why, 2)}`);
  }
  if (!ok && missing.length === 0 && targets.every(({ status }) => status === 'unavailable')) {
    print('\nNothing was available to test. `gpu-errors doctor` says why, and --mock=auto runs on the mock.');
  }
}

export const smoke: Command = {
  summary: 'Run a small computation on every CUDA, cuSPARSE and OpenCL device',
  flags: {
    require: { value: 'APIS', help: 'exit 3 unless these are available: cuda, cusparse, opencl' },
    mock: { value: 'MODE', help: 'off, auto (where an API is absent) or always; by default GPU_ERRORS_MOCK' },
    faults: { help: 'also provoke failures, and check that each arrives as the right error' },
    timeout: { value: 'MS', help: 'the time allowed for each child process (60000)' },
    json: JSON_FLAG,
  },
  exits: '0 something passed and nothing failed, 1 a target failed, 3 nothing or no required API was available',
  examples: ['smoke', 'smoke --require cuda --faults', 'smoke --mock=auto --json'],

  async run(args) {
    const report = await smokeTest({
      require: args.values('require').flatMap((list) => list.trim().split(/\s*,\s*|\s+/)),
      mock: args.value('mock'),
      faults: args.has('faults'),
      timeoutMs: readTimeout(args.value('timeout')),
      onProgress: ({ api, device, step }) => progress(`${api} ${device ?? ''}: ${step}…`),
    } as SmokeOptions);
    progress('');
    if (args.has('json')) printJson(report);
    else printReport(report);
    if (report.ok) return EXIT.ok;
    return report.targets.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.unavailable;
  },
};
