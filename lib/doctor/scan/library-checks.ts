// One check for each library that a package needs, and that is missing or too old on this machine.
import { dirname } from 'node:path';
import { identifyLibraryFile } from '../../status/library-files';
import { type DoctorCheck, fail, some, warn } from '../check';
import { describeOutdated, fixForOutdated, type Loader, type Outdated } from '../loader';
import { type Build, copiesOf, describeBuild } from './builds';
import { labelOf } from './packages';

const VISUAL_CPP = /^(?:msvcp|vcruntime|vcomp|concrt)1\d\d(?:_\d)?(d?)/i;

interface Need {
  library: string;
  build: Build;
  /** Whether the file cannot do without it, and is not an optional build. */
  required: boolean;
  outdated?: Outdated;
}

/** Packages install their Vulkan and ROCm builds beside the others, on machines that never use them. */
const isOptional = (api: string | undefined) => api === 'vulkan' || api === 'rocm';

function needsOf(build: Build, builds: Build[]): Need[] {
  const { missing = [], missingLater = [], outdated = [] } = build.problems ?? {};
  const isAddon = /\.node$/i.test(build.name);
  const matters = !isOptional(build.api);
  const missingNeed = (library: string): Need[] => {
    const from = identifyLibraryFile(library)?.from;
    if (from) return [{ library, build, required: !isOptional(from) }];
    // Linux's loader names what it misses. Windows says only "The specified module could not be found".
    if (build.file.platform !== 'win32') return [];
    const shipped = copiesOf(library, build, builds).length > 0;
    if (shipped && !isAddon) return [];
    return [{ library, build, required: !shipped && matters && (isAddon || build.api !== undefined) }];
  };
  return [
    ...missing.flatMap(missingNeed),
    ...missingLater.filter(identifyLibraryFile).map((library) => ({ library, build, required: false })),
    ...outdated.map((old) => ({ library: old.name, build, required: matters, outdated: old })),
  ];
}

function fixForMissing({ library, build }: Need, builds: Build[], loader: Loader): string {
  const [copy] = [...copiesOf(library, build, builds), ...loader.findInFallbackFolders(library)];
  if (copy) return `There is a copy in ${dirname(copy)}. Add that folder to ${loader.pathVariable}.`;
  const [runtime, debug] = VISUAL_CPP.exec(library) ?? [];
  if (debug)
    return "Use a release build of the package: this is Visual C++'s debug runtime, which only Visual Studio has.";
  if (runtime) return 'Install the Microsoft Visual C++ Redistributable.';
  return (
    identifyLibraryFile(library)?.hint ??
    `Reinstall the package, or install that library and add its folder to ${loader.pathVariable}.`
  );
}

export function libraryChecks(builds: Build[], loader: Loader): DoctorCheck[] {
  const groups = new Map<string, [Need, ...Need[]]>();
  for (const need of builds.flatMap((build) => needsOf(build, builds))) {
    const id = `scan:${labelOf(need.build.owner)}:${need.library}`;
    if (!groups.get(id)?.push(need)) groups.set(id, [need]);
  }
  return [...groups].map(([id, needs]) => {
    const blocking = needs.find(({ required, build }) => required && !build.alternative);
    const need = blocking ?? needs[0];
    const { library, build, outdated } = need;
    const { title, cuda } = identifyLibraryFile(library) ?? {};
    const named = title ? `${library} (${title}${cuda ? `, CUDA ${cuda}` : ''})` : library;
    const summary = [
      outdated
        ? `${labelOf(build.owner)} needs a newer ${named}. ${describeOutdated(outdated)}`
        : `${labelOf(build.owner)} needs ${named}, which the loader cannot find`,
      `Needed by ${some(needs.map((user) => user.build.name))}`,
      ...(build.alternative && !blocking ? [`Another build loads: ${describeBuild(build.alternative)}`] : []),
    ].join('\n');
    const fix = outdated ? fixForOutdated(outdated, 'the package') : fixForMissing(need, builds, loader);
    return { id, ...(blocking ? fail : warn)(summary, fix) };
  });
}
