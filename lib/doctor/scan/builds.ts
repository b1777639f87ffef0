// A native file with all that the scan has learnt of it, and the other builds that can stand in for it.
import { basename, dirname, isAbsolute, relative } from 'node:path';
import { identifyLibraryFile } from '../../status/library-files';
import type { Verdict } from '../check';
import type { Loader, LoadProblems } from '../loader';
import { compatibility, hasCudaCode } from './compatibility';
import type { NativeFile } from './native-file';
import { labelOf, type Package, packageOf, roleOf } from './packages';
import type { Target } from './target';

type GpuApi = 'cuda' | 'opencl' | 'vulkan' | 'rocm';

export interface Build {
  file: NativeFile;
  /** Its path from the folder that is scanned. */
  name: string;
  owner: Package;
  api: GpuApi | undefined;
  /** Undefined where the file is not held against this machine's libraries. */
  problems: LoadProblems | undefined;
  /** Undefined where it has no CUDA code. */
  compatibility: Verdict | undefined;
  /** Another build of the same package for the same API, which works. */
  alternative?: Build;
}

export const describeBuild = ({ name, owner }: Build) =>
  isAbsolute(owner.name) ? name : `${name} of ${labelOf(owner)}`;

export const isForThisMachine = ({ platform, arch }: NativeFile) =>
  platform === undefined || (platform === process.platform && arch === process.arch);

function apiOf(file: NativeFile, libraries: string[]): GpuApi | undefined {
  const sources = libraries.flatMap((name) => identifyLibraryFile(name)?.from ?? []);
  const others = ['opencl', 'rocm', 'vulkan'] as const;
  if (file.modules.length > 0 || sources.some((from) => !others.some((api) => api === from))) return 'cuda';
  return others.find((api) => sources.includes(api));
}

/** The copies of a library among the scanned files, also under a longer version. */
export function copiesOf(library: string, { file }: Build, builds: Build[]): string[] {
  const comparable = (name: string) => (file.platform === 'win32' ? name.toLowerCase() : name);
  return builds
    .filter((other) => other.file.platform === file.platform && other.file.arch === file.arch)
    .map((other) => other.file.path)
    .filter((path) => `${comparable(basename(path))}.`.startsWith(`${comparable(library)}.`));
}

function works(build: Build, builds: Build[]): boolean {
  const { missing = [], missingLater = [], outdated = [] } = build.problems ?? {};
  // A package may load one of its own libraries first, from another folder.
  const isOwn = (name: string) => !identifyLibraryFile(name) && copiesOf(name, build, builds).length > 0;
  return (
    !build.file.damage &&
    build.compatibility?.status !== 'fail' &&
    outdated.length === 0 &&
    missing.every(isOwn) &&
    !missingLater.some(identifyLibraryFile)
  );
}

/** Without a loader, the target is another machine, which may be of any system. */
export function examine(root: string, files: NativeFile[], target: Target, loader: Loader | undefined): Build[] {
  const owners = new Map<string, Package>();
  const builds = files.map((file): Build => {
    const owner = owners.get(dirname(file.path)) ?? packageOf(file.path);
    owners.set(dirname(file.path), owner);
    const applies = !loader || isForThisMachine(file);
    const problems = applies ? loader?.problemsOf(file.path) : undefined;
    return {
      file,
      name: relative(root, file.path) || basename(file.path),
      owner,
      api: apiOf(file, problems?.names ?? file.needed),
      problems,
      compatibility: hasCudaCode(file) ? compatibility(file, applies ? target : { gpus: [] }) : undefined,
    };
  });
  const jobOf = ({ file, owner, api }: Build) => [file.platform, file.arch, api, roleOf(file.path, owner)].join(' ');
  const working = new Map(builds.filter((build) => works(build, builds)).map((build) => [jobOf(build), build]));
  for (const build of builds) {
    const alternative = working.get(jobOf(build));
    if (alternative !== build) build.alternative = alternative;
  }
  return builds;
}
