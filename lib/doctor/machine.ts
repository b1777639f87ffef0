// What the doctor's checks know about a Linux machine. All of their reading is here.
import { closeSync, constants, existsSync, openSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { errorFrom } from '../native/file-errors';
import { chosenPath } from '../native/resolver';
import { entriesOf } from '../native/search-path';
import { setting } from '../native/settings';
import { catalogue, type LibraryId, libraryIds } from '../status/catalogue';
import type { Loader } from './loader';

const NVIDIA_VENDOR = '0x10de';
const DISPLAY_CLASS = '0x03';

export interface InstalledLibrary {
  id: LibraryId;
  /** With links resolved. */
  path: string;
  /** From the file's name, such as 13.2.51 or 595.45.04. */
  version: string | undefined;
  truncated: boolean;
}

export interface Machine {
  nvidiaGpus: number;
  /** The version of NVIDIA's kernel module, if it is loaded. */
  kernelModule: string | undefined;
  container: boolean;
  /** GPU device files, each with the error code from opening it, if any. */
  deviceNodes: { path: string; error?: string }[];
  /** For each library, the copy that would be used comes first. */
  libraries: InstalledLibrary[];
  icds: { file: string; library: string; problem?: string }[];
}

function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}

// A node can outlive its driver, so only opening it shows that it works.
const tryNode = (path: string) => errorFrom(() => closeSync(openSync(path, constants.O_RDWR | constants.O_NONBLOCK)));

function installed(id: LibraryId, loader: Loader): InstalledLibrary[] {
  const chosen = chosenPath(id);
  const names = [...(chosen ? [chosen] : []), ...(catalogue[id].files.linux ?? [])];
  const paths = [
    ...names.flatMap((name) => loader.findAll(name)),
    ...names.flatMap((name) => loader.findInFallbackFolders(name)),
  ];
  return [...new Set(paths.map((path) => realpathSync(path)))].map((path) => ({
    id,
    path,
    version: /\.so\.([\d.]+)$/.exec(path)?.[1],
    truncated: loader.read(path)?.truncated ?? false,
  }));
}

function icdProblem(library: string, loader: Loader): string | undefined {
  if (!library) return 'is empty or unreadable';
  const [path] = loader.findAll(library);
  if (!path)
    return isAbsolute(library) && existsSync(library)
      ? `names ${library}, which is no library for this machine`
      : `names ${library}, which is not there`;
  if (loader.read(path)?.truncated) return `names ${library}, which is truncated`;
  const missing = loader.missingFor(path);
  return missing.length > 0 ? `names ${library}, which needs the missing ${missing.join(', ')}` : undefined;
}

function readIcds(root: string, loader: Loader): Machine['icds'] {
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
  return entries.map((entry) => ({ ...entry, problem: icdProblem(entry.library, loader) }));
}

/** Reads the machine whose /proc, /sys, /dev and /etc are under `root`. */
export function readMachine(root: string, loader: Loader): Machine {
  const isGpu = (device: string) =>
    textOf(join(device, 'vendor')) === NVIDIA_VENDOR && textOf(join(device, 'class'))?.startsWith(DISPLAY_CLASS);
  const nodes = [...entriesOf(join(root, 'dev')), ...entriesOf(join(root, 'dev/dri'))];
  return {
    nvidiaGpus: entriesOf(join(root, 'sys/bus/pci/devices')).filter(isGpu).length,
    kernelModule: /\s(\d{3,}\.\d+(?:\.\d+)?)\s/.exec(textOf(join(root, 'proc/driver/nvidia/version')) ?? '')?.[1],
    container:
      ['.dockerenv', 'run/.containerenv'].some((mark) => existsSync(join(root, mark))) ||
      Boolean(setting('KUBERNETES_SERVICE_HOST')),
    deviceNodes: nodes
      .filter((path) => /^(nvidia(ctl|-uvm|\d+)|dxg|kfd|renderD\d+)$/.test(basename(path)))
      .map((path) => ({ path, error: tryNode(path) })),
    libraries: libraryIds.flatMap((id) => installed(id, loader)),
    icds: readIcds(root, loader),
  };
}
