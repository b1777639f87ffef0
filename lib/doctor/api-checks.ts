// What the drivers themselves say. Each summary leads with whether the API works.
import { briefly, isAbsent, type Reason } from '../device/reason';
import { INSTALL_VULKAN_DRIVER } from '../device/vulkan';

import type { Availability, ProbeResults } from '../isolated/probe';
import { cudaVersion } from '../status/versions';
import { fail, ok, type Verdict, warn } from './check';
import { type Findings, hasNvidiaGpu } from './findings';

type Answer = Availability<{ name: string }>;

const TITLES = { cuda: 'CUDA', opencl: 'OpenCL', vulkan: 'Vulkan' };

const ABSENCES: Partial<Record<Reason, string>> = {
  'no-library': 'is not installed',
  'stub-library': "has only the toolkit's stub",
  'no-device': 'finds no device',
  'no-platform': 'has no driver',
};

/** A hint without its advice to run the doctor. */
function ownAdvice(hint = ''): string {
  const rest = hint
    .replaceAll(' or `npx gpu-errors doctor`', '')
    .replace(/, (?:and run|then run|or run|which) `npx gpu-errors doctor`[^.:]*/g, '')
    .replace(/(?<=^|\. )[^.]*`npx gpu-errors doctor`[^.]*\. ?/g, '')
    .trim();
  return rest || 'Reinstall or update the driver, unless another check names the cause.';
}

function apiVerdict(title: string, answer: Answer, expected = false, detail = ''): Verdict {
  const { available, mock, reason = 'error', error, devices, libraryPath } = answer;
  const source = libraryPath ? ` (${libraryPath}${detail})` : '';
  const label = mock ? '[mock] ' : '';
  if (available) return ok(`${label}${title} works on ${devices.map(({ name }) => name).join(', ')}${source}`);
  const fix = ownAdvice(error?.hint);
  if (isAbsent(reason) && !expected) {
    const summary = `${label}${title} ${ABSENCES[reason]}, which is fine unless you need it`;
    return { ...ok(`${summary}\n${error && briefly(error)}${source}`), fix: `If you want it: ${fix}` };
  }
  const lead = isAbsent(reason)
    ? `This machine has an NVIDIA GPU, but ${title} does not work`
    : `${title} does not work`;
  return fail(`${label}${lead}: ${error?.message.replace(/^\[.*?\] /, '')}${source}`, fix);
}

export const apiChecks: Record<keyof ProbeResults, (findings: Findings) => Verdict> = {
  cuda({ probe: { cuda }, machine }) {
    const version = cuda.driverVersion ? `, CUDA ${cudaVersion(cuda.driverVersion)}` : '';
    return apiVerdict(TITLES.cuda, cuda, hasNvidiaGpu(machine), version);
  },

  opencl: ({ probe }) => apiVerdict(TITLES.opencl, probe.opencl),

  vulkan({ probe: { vulkan, cuda } }) {
    if (vulkan.softwareOnly) {
      return warn(
        `Vulkan works only in software, on ${vulkan.devices.map(({ name }) => name).join(', ')}. Programs that use it run on the CPU, slowly and without an error`,
        `If this machine has a GPU: ${INSTALL_VULKAN_DRIVER}`,
      );
    }
    const verdict = apiVerdict(TITLES.vulkan, vulkan);
    // A server that computes with CUDA is healthy, whatever state its graphics drivers are in.
    return verdict.status === 'fail' && cuda.available ? { ...verdict, status: 'warn' } : verdict;
  },
};

/** One line on what works and what does not. */
export function headline(probe: ProbeResults): string {
  const entries = Object.entries(TITLES).map(([api, title]) => {
    const answer = probe[api as keyof ProbeResults];
    const onCpu = answer.available && answer.devices.every((device) => 'type' in device && device.type === 'cpu');
    const note = answer.mock ? ' (mock)' : onCpu ? ' (on the CPU only)' : '';
    const state = answer.available ? 'Works' : isAbsent(answer.reason ?? 'error') ? 'Not available' : 'Broken';
    return { state, text: title + note };
  });
  return ['Works', 'Broken', 'Not available']
    .map((state) => ({ state, texts: entries.filter((entry) => entry.state === state).map(({ text }) => text) }))
    .filter(({ texts }) => texts.length > 0)
    .map(({ state, texts }) => `${state}: ${texts.join(', ')}.`)
    .join(' ');
}
