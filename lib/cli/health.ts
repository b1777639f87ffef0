import { checkTimeout } from '../arguments/options';
import { formatError, indent, printable } from '../errors/format';
import { health as examine, type HealthReport } from '../health';
import type { DeviceHealth, HealthReason } from '../health/types';
import { formatBytes } from '../status/facts';
import { type Command, EXIT, JSON_FLAG } from './command';
import { paint, print, printJson, progress } from './terminal';
import { readTimeout } from './timeout';

const ABSENT: readonly (HealthReason | undefined)[] = ['no-library', 'no-driver', 'no-device'];

function describe({ index, uuid, name, totalMemory, freeMemory, processes, problems }: DeviceHealth, mock: boolean) {
  const title = [mock && '[mock]', `GPU ${index}`, name, uuid && `(${uuid})`].filter(Boolean).join(' ');
  const lines = [
    ...(totalMemory === null ? [] : [`${formatBytes(freeMemory ?? 0)} of ${formatBytes(totalMemory)} are free`]),
    ...processes.map(({ pid, usedMemory }) =>
      usedMemory === null ? `process ${pid} uses it` : `process ${pid} holds ${formatBytes(usedMemory)}`,
    ),
    ...problems.map(({ id, description, blame, hint }) => `${description} (${id}, blame: ${blame})\n  ${hint}`),
  ];
  const verdict = problems.length > 0 ? paint('red', 'fail') : paint('green', 'ok  ');
  return [`${verdict}  ${printable(title)}`, ...lines.map((line) => indent(printable(line), 6))].join('\n');
}

function summary({ available, reason, error, mock, devices }: HealthReport): string {
  if (available) return devices.map((device) => describe(device, mock)).join('\n');
  const head = ABSENT.includes(reason) ? 'There is no NVIDIA GPU to ask' : 'NVML did not answer';
  return `${mock ? '[mock] ' : ''}${head} (${reason}).\n${indent(formatError(error), 2)}`;
}

export const health: Command = {
  summary: "Say who holds each NVIDIA GPU's memory, and whether the card is at fault",
  flags: {
    timeout: { value: 'MS', help: 'the time allowed for NVML (30000)' },
    json: JSON_FLAG,
  },
  exits: '0 every GPU is healthy, 1 a GPU or its driver has a problem, 3 there is no NVML or no GPU',
  examples: ['health', 'health --json'],

  async run(args) {
    const timeout = readTimeout(args.value('timeout'));
    const timeoutMs = timeout === undefined ? undefined : checkTimeout(timeout);
    progress('Asking NVML…');
    const report = await examine({ timeoutMs });
    progress('');
    if (args.has('json')) printJson(report);
    else print(summary(report));
    if (report.ok) return EXIT.ok;
    return ABSENT.includes(report.reason) ? EXIT.unavailable : EXIT.failed;
  },
};
