// What the doctor's checks know about a Linux machine. All of their reading is here.
import { closeSync, constants, existsSync, openSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { errorFrom } from '../native/file-errors';
import { chosenPath } from '../native/resolver';
import { entriesOf, wheelFolders } from '../native/search-path';
import { setting } from '../native/settings';
import { catalogue, type LibraryId, libraryIds } from '../status/catalogue';
import type { LinuxLoader } from './linux-loader';
import { describeOutdated, type Outdated } from './loader';
import { textOf } from './text-file';

const NVIDIA_VENDOR = '0x10de';
const DISPLAY_CLASS = '0x03';

export interface InstalledLibrary {
  id: LibraryId;
  /** With links resolved. */
  path: string;
  /** From the file's name, such as 13.2.51 or 595.45.04. */
  version: string | undefined;
  truncated: boolean;
  /** It is in a pip wheel that the loader does not search, and so only for that Python. */
  inWheel: boolean;
}

export interface Machine {
  nvidiaGpus: number;
  /** The version of NVIDIA's kernel module, if it is loaded. */
  kernelModule: string | undefined;
  container: boolean;
  jetson: boolean;
  /** Under WSL, with the real path of the driver library that Windows provides, if it does. */
  wsl: { driver: string | undefined } | undefined;
  /** GPU device files, each with the error code from opening it, if any. */
  deviceNodes: { path: string; error?: string }[];
  /** For each library, the copy that would be used comes first. */
  libraries: InstalledLibrary[];
  icds: Icd[];
}

/** An entry of the OpenCL loader's list of drivers. */
export interface Icd {
  file: string;
  library: string;
  /** Words that follow the file's name. */
  problem?: string;
  absent?: true;
  outdated?: Outdated;
}

// A node can outlive its driver, so only opening it shows that it works.
const tryNode = (path: string) => errorFrom(() => closeSync(openSync(path, constants.O_RDWR | constants.O_NONBLOCK)));

function installed(id: LibraryId, loader: LinuxLoader, wheels: string[]): InstalledLibrary[] {
  const chosen = chosenPath(id);
  const names = [...(chosen ? [chosen] : []), ...(catalogue[id].files.linux ?? [])];
  const searched = names.flatMap((name) => loader.findAll(name));
  const others = names.flatMap((name) => loader.findInFallbackFolders(name));
  const real = (paths: string[]) => paths.map((path) => realpathSync(path));
  const general = real([...searched, ...others.filter((path) => !wheels.includes(dirname(path)))]);
  return [...new Set(real([...searched, ...others]))].map((path) => ({
    id,
    path,
    version: /\.so\.([\d.]+)$/.exec(path)?.[1],
    truncated: loader.read(path)?.damage === 'truncated',
    inWheel: !general.includes(path),
  }));
}

function icdProblem(library: string, loader: LinuxLoader): Partial<Icd> {
  if (!library) return { problem: 'is empty or unreadable' };
  const which = (problem: string) => ({ problem: `names ${library}, which ${problem}` });
  const [path] = loader.findAll(library);
  if (!path)
    return isAbsolute(library) && existsSync(library)
      ? which('is no library for this machine')
      : { ...which('is not there'), absent: true };
  const damage = loader.read(path)?.damage;
  if (damage) return which(`is ${damage}`);
  const { missing, outdated } = loader.problemsOf(path, true);
  if (missing.length > 0) return which(`needs the missing ${missing.join(', ')}`);
  const [old] = outdated;
  return old ? { ...which(`needs a newer ${old.name}. ${describeOutdated(old)}`), outdated: old } : {};
}

function readIcds(root: string, loader: LinuxLoader): Machine['icds'] {
  const standard = setting('OPENCL_VENDOR_PATH') ?? join(root, 'etc/OpenCL/vendors');
  const source = setting('OCL_ICD_VENDORS') ?? standard;
  const fromFile = (file: string) => ({ file, library: textOf(file) ?? '' });
  let entries = entriesOf(source)
    .filter((file) => file.endsWith('.icd'))
    .map(fromFile);
  // The variable may also name one .icd file, or a library.
  if (source !== standard && !(existsSync(source) && statSync(source).isDirectory())) {
    const file = source.includes('/') ? source : join(standard, source);
    entries = [source.endsWith('.icd') ? fromFile(file) : { file: 'OCL_ICD_VENDORS', library: source }];
  }
  return entries.map((entry) => ({ ...entry, ...icdProblem(entry.library, loader) }));
}

/** Reads the machine whose /proc, /sys, /dev and /etc are under `root`. */
export function readMachine(root: string, loader: LinuxLoader): Machine {
  const isGpu = (device: string) =>
    textOf(join(device, 'vendor')) === NVIDIA_VENDOR && textOf(join(device, 'class'))?.startsWith(DISPLAY_CLASS);
  const nodes = [...entriesOf(join(root, 'dev')), ...entriesOf(join(root, 'dev/dri'))];
  const has = (...marks: string[]) => marks.some((mark) => existsSync(join(root, mark)));
  const wslDriver = join(root, 'usr/lib/wsl/lib/libcuda.so.1');
  const isWsl =
    has('dev/dxg', 'usr/lib/wsl') || /microsoft/i.test(textOf(join(root, 'proc/sys/kernel/osrelease')) ?? '');
  const wheels = wheelFolders();
  return {
    nvidiaGpus: entriesOf(join(root, 'sys/bus/pci/devices')).filter(isGpu).length,
    kernelModule: /\s(\d{3,}\.\d+(?:\.\d+)?)\s/.exec(textOf(join(root, 'proc/driver/nvidia/version')) ?? '')?.[1],
    container: has('.dockerenv', 'run/.containerenv') || Boolean(setting('KUBERNETES_SERVICE_HOST')),
    jetson: has('dev/nvmap', 'etc/nv_tegra_release'),
    wsl: isWsl ? { driver: existsSync(wslDriver) ? realpathSync(wslDriver) : undefined } : undefined,
    deviceNodes: nodes
      .filter((path) => /^(nvidia(ctl|-uvm|\d+)|nvmap|nvhost-(ctrl-)?gpu|dxg|kfd|renderD\d+)$/.test(basename(path)))
      .map((path) => ({ path, error: tryNode(path) })),
    libraries: libraryIds.flatMap((id) => installed(id, loader, wheels)),
    icds: readIcds(root, loader),
  };
}
