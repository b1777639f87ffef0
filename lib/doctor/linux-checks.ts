// The checks of a Linux installation.
import { basename } from 'node:path';
import type { ProbeResults } from '../isolated/probe';
import { setting } from '../native/settings';
import { catalogue } from '../status/catalogue';
import { compareVersions, cudaVersion, majorOf } from '../status/versions';
import { fail, ok, skip, type Verdict, warn } from './check';
import { checkDeviceNodes, isNvidiaNode } from './device-nodes';
import { hasNvidiaGpu } from './findings';
import { fixForOutdated } from './loader';
import type { Icd, InstalledLibrary, Machine } from './machine';

const pathsOf = (items: { path: string }[]) => items.map(({ path }) => path).join(', ');

/** The version of a driver library for Linux on a PC. Those of a Jetson and of WSL are called 1.1. */
const releaseOf = (driver: InstalledLibrary | undefined) => /^\d{3,}\..+/.exec(driver?.version ?? '')?.[0];

export const linuxChecks: Record<string, (machine: Machine, probe: ProbeResults) => Verdict> = {
  'nvidia-gpu'({ nvidiaGpus }, { cuda }) {
    if (nvidiaGpus > 0) return ok(`${nvidiaGpus} NVIDIA GPU(s) on the PCI bus`);
    return ok(
      cuda.available && !cuda.mock
        ? 'The GPU is not on a PCI bus that can be seen from here'
        : 'No NVIDIA GPU is on the PCI bus',
    );
  },

  libraries({ libraries }) {
    const truncated = libraries.filter((library) => library.truncated);
    if (truncated.length > 0)
      return fail(
        `Truncated: ${pathsOf(truncated)}`,
        'Loading such a file kills the process. Check for a full disk, and reinstall it.',
      );
    // A loader's file version is not the version that the devices support.
    const lines = libraries.map(({ id, version = '(no version in its name)', path }) =>
      id === 'opencl' || id === 'vulkan'
        ? `${catalogue[id].title} loader: ${path}`
        : `${catalogue[id].title} ${version}: ${path}`,
    );
    return ok(lines.join('\n') || 'No GPU library was found');
  },

  'kernel-module'({ kernelModule, nvidiaGpus, libraries, container }, { cuda }) {
    const works = cuda.available && !cuda.mock;
    if (!kernelModule) {
      if (nvidiaGpus === 0 || works || container) return skip("NVIDIA's kernel module is not loaded");
      return fail(
        "NVIDIA's kernel module is not loaded",
        'Install the driver, or run `sudo modprobe nvidia`. If that fails, look in `dmesg`: Secure Boot, nouveau and a new kernel are the usual causes.',
      );
    }
    const driver = libraries.find(({ id }) => id === 'cuda');
    const release = releaseOf(driver);
    if (!driver || !release || cuda.mock) return ok(`Version ${kernelModule}`);
    if (release === kernelModule) return ok(`Version ${kernelModule}, the same as the driver library`);
    const summary = `The kernel module is ${kernelModule}, but the driver library is ${release} (${driver.path})`;
    if (works) return ok(`${summary}, and the two work together`);
    // cuda-compat is a library of a newer branch on purpose. An old driver reports a mismatch as having no device.
    const blamed = cuda.reason === 'driver-mismatch' || (cuda.reason === 'no-device' && !/compat/.test(driver.path));
    if (majorOf(release) > majorOf(kernelModule) && !blamed)
      return ok(`${summary}. That is how cuda-compat works, and the driver reports no mismatch`);
    return fail(
      summary,
      "After a driver update, reboot. Otherwise remove that library, such as a cuda-compat copy in an image, so that the host's is used.",
    );
  },

  wsl({ wsl, libraries }, { cuda }) {
    if (!wsl) return skip('Not under WSL');
    if (cuda.available && !cuda.mock) return ok('Under WSL, with the GPU that Windows provides');
    const driver = libraries.find(({ id }) => id === 'cuda');
    // A stub has a check of its own.
    const inFront = driver && driver.path !== wsl.driver && cuda.reason !== 'stub-library' && !cuda.mock;
    if (inFront && wsl.driver && driver.version !== '1.1') {
      return fail(
        `${driver.path} is a Linux driver's library, which cannot work under WSL, and it hides ${wsl.driver}`,
        'Uninstall the Linux driver from this distribution, or put /usr/lib/wsl/lib first in LD_LIBRARY_PATH. Under WSL the driver comes from Windows, and only the toolkit is installed here.',
      );
    }
    return ok(wsl.driver ? `Under WSL, with Windows' driver library ${wsl.driver}` : 'Under WSL');
  },

  'toolkit-version'({ libraries }, { cuda }) {
    const runtimes = libraries.flatMap(({ id, version, inWheel }) =>
      id === 'cudart' && version ? [{ version: version.split('.', 2).join('.'), inWheel }] : [],
    );
    if (!cuda.driverVersion || cuda.mock || runtimes.length === 0)
      return skip('There is no driver and CUDA runtime to compare');
    const supported = cudaVersion(cuda.driverVersion);
    const named = (found: typeof runtimes) =>
      `The driver supports CUDA ${supported}, and the runtime is ${found.map(({ version, inWheel }) => (inWheel ? `${version} (in a pip wheel)` : version)).join(' and ')}`;
    const tooNew = runtimes.filter(({ version }) => majorOf(version) > majorOf(supported));
    const newer = runtimes.filter(({ version }) => compareVersions(version, supported) > 0);
    const fix = `Update the NVIDIA driver, or use a toolkit and packages for CUDA ${supported} or older.`;
    if (tooNew.length > 0) {
      const general = runtimes.filter(({ inWheel }) => !inWheel);
      const noneRuns = general.length > 0 && tooNew.length === runtimes.length;
      return (noneRuns ? fail : warn)(`${named(tooNew)}, which cannot run on it`, fix);
    }
    return newer.length > 0
      ? warn(`${named(newer)}. Compiled kernels run, but its PTX does not load`, fix)
      : ok(named(runtimes));
  },

  'device-nodes': checkDeviceNodes,

  container(machine, { cuda }) {
    if (!machine.container) return skip('Not in a container');
    const given = machine.deviceNodes.filter(isNvidiaNode).some(({ error }) => !error || error === 'EACCES');
    if ((cuda.available && !cuda.mock) || given) return ok('In a container that was given a GPU');
    const fix =
      'Start it with `docker run --gpus all`, which needs the NVIDIA Container Toolkit on the host. In Kubernetes, ask for nvidia.com/gpu.';
    if (hasNvidiaGpu(machine))
      return fail('The host has an NVIDIA GPU, but this container was started without it', fix);
    return setting('NVIDIA_VISIBLE_DEVICES')
      ? warn('This container was made for an NVIDIA GPU, and has none', fix)
      : ok('In a container with no NVIDIA GPU');
  },

  'opencl-icd'({ icds, container, wsl }, { opencl }) {
    // CUDA images have this entry in case the host mounts its library, and WSL has none to mount.
    const isPlaceholder = ({ absent, library }: Icd) =>
      absent && (container || wsl) && basename(library).startsWith('libnvidia-opencl.');
    const stale = icds.filter((icd) => icd.problem && !isPlaceholder(icd));
    if (stale.length > 0) {
      const outdated = stale[0]?.outdated;
      return (opencl.available ? warn : fail)(
        stale.map(({ file, problem }) => `${file} ${problem}`).join('\n'),
        outdated
          ? fixForOutdated(outdated, 'that OpenCL driver')
          : 'Reinstall that OpenCL driver, or remove the entry if the driver is gone for good.',
      );
    }
    const unused = `is not used: ${wsl ? 'NVIDIA has no OpenCL under WSL' : 'the host did not provide that library'}`;
    if (icds.length > 0)
      return ok(icds.map((icd) => `${icd.file}: ${icd.library}${isPlaceholder(icd) ? ` ${unused}` : ''}`).join('\n'));
    const folder = setting('OCL_ICD_VENDORS');
    return folder
      ? warn(`OCL_ICD_VENDORS is ${folder}, which has no .icd file`, 'Unset it to use the installed drivers.')
      : skip('No OpenCL driver is registered');
  },
};
