// The mock's nvidia-smi. Like the real one, it writes its failures to standard output.
import { oneOf } from '../../arguments/suggest';
import { cudaVersion } from '../../status/versions';
import { cell, type Field, GPU_FIELDS, PROCESS_FIELDS, perProcess } from './fields';
import { type Readings, readMachine } from './readings';

const EXIT = { ok: 0, usage: 2, notFound: 6, notLoaded: 9, lost: 15, mismatch: 18 };
const VALUED = ['--query-gpu', '--query-compute-apps', '--format', '--id'];
const SWITCHES = ['--list-gpus', '--help'];
const SHORT: Record<string, string> = { '-L': '--list-gpus', '-i': '--id', '-h': '--help' };
const USAGE = `This is the nvidia-smi of the gpu-errors mock. It takes -L, -i ID, and --query-gpu=FIELDS or
--query-compute-apps=FIELDS with --format=csv[,noheader][,nounits].`;

const print = (...lines: string[]) => process.stdout.write(lines.map((line) => `${line}\n`).join(''));
const listOf = (text: string) => text.split(',').map((item) => item.trim());

function parse(args: string[]): Map<string, string> {
  const options = new Map<string, string>();
  for (let at = 0; at < args.length; at++) {
    const [, typed = '', inline] = /^([^=]*)(?:=(.*))?$/s.exec(args[at] ?? '') ?? [];
    const name = SHORT[typed] ?? typed;
    if (![...VALUED, ...SWITCHES].includes(name))
      throw new RangeError(`The option ${JSON.stringify(typed)} is not simulated. ${USAGE}`);
    const value = VALUED.includes(name) ? (inline ?? args[++at]) : '';
    if (value === undefined) throw new RangeError(`${typed} needs a value`);
    options.set(name, value);
  }
  return options;
}

function fieldsNamed(list: string, fields: Field[]): Field[] {
  const names = fields.flatMap((field) => field.names);
  return listOf(list)
    .map((given) => oneOf('query field', given, names))
    .flatMap((name) => fields.find((field) => field.names.includes(name)) ?? []);
}

type Printer = (devices: Readings[], machine: Readings) => void;

function csv(fields: Field[], format: string | undefined, rowsOf: (device: Readings) => Readings[]): Printer {
  const style = listOf(format ?? 'csv').map((word) => oneOf('format', word, ['csv', 'noheader', 'nounits']));
  if (format === undefined || !style.includes('csv')) throw new RangeError('A query needs --format=csv');
  const heading = fields.map(({ names, unit }) => (unit ? `${names[0]} [${unit}]` : names[0])).join(', ');
  const row = (readings: Readings) =>
    fields.map((field) => cell(field, readings, !style.includes('nounits'))).join(', ');
  return (devices) => print(...(style.includes('noheader') ? [] : [heading]), ...devices.flatMap(rowsOf).map(row));
}

const shown = (readings: Readings, names: string, fields = GPU_FIELDS) =>
  fieldsNamed(names, fields).map((field) => cell(field, readings));

const list: Printer = (devices) => {
  for (const [index, name, uuid] of devices.map((device) => shown(device, 'index,name,uuid')))
    print(`GPU ${index}: ${name} (UUID: ${uuid})`);
};

const overview: Printer = (devices, machine) => {
  const driver = machine.get('driver').value;
  const version = cudaVersion(Number(machine.get('cuda').value));
  const columns = 'index,name,temperature.gpu,power.draw,memory.used,memory.total,utilization.gpu';
  const rows = [
    ['GPU', 'Name', 'Temp', 'Power', 'Memory used', 'Memory total', 'Util'],
    ...devices.map((device) => shown(device, columns)),
  ];
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  print(`NVIDIA-SMI ${driver} (gpu-errors mock)    Driver Version: ${driver}    CUDA Version: ${version}`, '');
  print(...rows.map((row) => `| ${row.map((text, column) => text.padEnd(width(column))).join(' | ')} |`), '');
  const processes = devices.flatMap(perProcess).map((readings) => {
    const [pid, memory] = shown(readings, 'pid,used_memory', PROCESS_FIELDS);
    return `GPU ${readings.get('index').value}: process ${pid} uses ${memory}`;
  });
  print(...(processes.length > 0 ? processes : ['No running processes found']));
};

function printerFor(options: Map<string, string>): Printer {
  const [gpu, apps, format] = ['--query-gpu', '--query-compute-apps', '--format'].map((name) => options.get(name));
  if ([gpu, apps, options.get('--list-gpus')].filter((given) => given !== undefined).length > 1)
    throw new RangeError('Give only one of -L, --query-gpu and --query-compute-apps');
  if (gpu !== undefined) return csv(fieldsNamed(gpu, GPU_FIELDS), format, (device) => [device]);
  if (apps !== undefined) return csv(fieldsNamed(apps, PROCESS_FIELDS), format, perProcess);
  if (format !== undefined) throw new RangeError('--format goes with --query-gpu or --query-compute-apps');
  return options.has('--list-gpus') ? list : overview;
}

function startFailure(machine: Readings): number {
  const { status, value } = machine.get('count');
  if (status === EXIT.notLoaded) {
    print(
      "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver. " +
        'Make sure that the latest NVIDIA driver is installed and running.',
    );
  } else {
    print(`Failed to initialize NVML: ${value}`);
    if (status === EXIT.mismatch) print(`NVML library version: ${machine.get('driver').value}`);
  }
  return Math.min(status, 255);
}

function report(options: Map<string, string>): number {
  const printer = printerFor(options);
  const { machine, devices } = readMachine();
  if (machine.get('count').status !== 0) return startFailure(machine);
  // A bus id is written with a domain of four digits or eight.
  const plain = (id: string) => id.toLowerCase().replace(/^0+:/, '0:');
  const ids = options.has('--id') ? listOf(options.get('--id') ?? '').map(plain) : undefined;
  const idsOf = (device: Readings) => ['index', 'uuid', 'busId'].map((key) => plain(device.get(key).value));
  const chosen = devices.filter((device) => ids?.some((id) => idsOf(device).includes(id)) ?? true);
  if (chosen.length === 0 || ids?.some((id) => !chosen.flatMap(idsOf).includes(id))) {
    print(options.has('--list-gpus') ? 'No devices found.' : 'No devices were found');
    return EXIT.notFound;
  }
  const lost = chosen.filter((device) => device.get('device').status !== 0);
  for (const device of lost) {
    const [index, busId, reason] = ['index', 'busId', 'device'].map((key) => device.get(key).value);
    print(`Unable to determine the device handle for GPU${index}: ${busId?.slice(4)}: ${reason}`);
  }
  const reachable = chosen.filter((device) => !lost.includes(device));
  if (reachable.length > 0) printer(reachable, machine);
  return lost.length > 0 ? EXIT.lost : EXIT.ok;
}

export function nvidiaSmi(args: string[]): number {
  try {
    const options = parse(args);
    if (!options.has('--help')) return report(options);
    print(USAGE);
    return EXIT.ok;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    process.stderr.write(`nvidia-smi: ${error.message}\n`);
    return EXIT.usage;
  }
}
