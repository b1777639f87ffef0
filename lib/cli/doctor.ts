import { homedir } from 'node:os';
import { sep } from 'node:path';
import { type DoctorCheck, doctor as examine } from '../doctor';
import { indent, printable } from '../errors/format';
import { type Command, EXIT, JSON_FLAG } from './command';
import { paint, print, printJson, progress } from './terminal';
import { readTimeout } from './timeout';

const COLOURS = { ok: 'green', warn: 'yellow', fail: 'red', skip: 'dim' } as const;
const ID_WIDTH = 15;

function describe({ id, status, summary, fix }: DoctorCheck): string {
  // The output ends up in bug reports, which need not carry the user's name.
  const text = printable(fix ? `${summary}\n${status === 'ok' ? '' : 'Fix: '}${fix}` : summary).replaceAll(
    homedir() + sep,
    `~${sep}`,
  );
  const name = id.replace(/:.*/s, '');
  return `${paint(COLOURS[status], status.padEnd(4))}  ${name.padEnd(ID_WIDTH)}  ${indent(text, ID_WIDTH + 8).trimStart()}`;
}

export const doctor: Command = {
  summary: 'Check drivers, libraries and settings, and say how to fix what is wrong',
  flags: {
    scan: { value: 'PATH', help: 'also say whether the native files under PATH will load, and run on the GPU' },
    ignore: { value: 'GLOB', help: 'leave these paths out of the scan; may be repeated' },
    capability: { value: 'X.Y', help: "scan for another machine's GPU, by its compute capability, such as 7.5" },
    driver: { value: 'VERSION', help: "scan for another machine's NVIDIA driver, such as 580 or 580.65.06" },
    timeout: { value: 'MS', help: 'the time allowed for each driver to start (60000)' },
    json: JSON_FLAG,
  },
  exits: '0 no check failed, 1 one did',
  examples: ['doctor', 'doctor --scan node_modules', 'doctor --scan node_modules --capability 7.5 --driver 580'],

  async run(args) {
    // A gate that silently checked only the last of several would mislead.
    const repeated = ['scan', 'capability', 'driver'].find((flag) => args.values(flag).length > 1);
    if (repeated) throw new RangeError(`--${repeated} takes one value. Run the command once for each`);
    const timeoutMs = readTimeout(args.value('timeout'));
    progress('Checking…');
    const report = await examine({
      scan: args.value('scan'),
      ignore: args.values('ignore'),
      capability: args.value('capability'),
      driver: args.value('driver'),
      timeoutMs,
    }).finally(() => progress(''));
    if (args.has('json')) printJson(report);
    else print([report.summary, '', ...report.checks.map(describe)].join('\n'));
    return report.ok ? EXIT.ok : EXIT.failed;
  },
};
