import { identifyLibraryFile } from '../status/library-files';
import { some } from './check';

/** A library that is there, and lacks something that a file needs from it. */
export interface Outdated {
  name: string;
  path: string;
  /** Symbol versions such as GLIBC_2.38, or functions. */
  lacks: string[];
  /** The newest version of that kind that it has. */
  has?: string;
}

/** What keeps a file from loading, directly or through other libraries. */
export interface LoadProblems {
  missing: string[];
  /** Missing, and only loaded at their first call. */
  missingLater: string[];
  outdated: Outdated[];
  /** The names of all the libraries that it needs. */
  names: string[];
}

/** Finds libraries as a system's loader would, without loading them. */
export interface Loader {
  /** The variable that adds a folder to the search. */
  readonly pathVariable: string;
  problemsOf(path: string): LoadProblems;
  /** Copies of `name` in the fallback folders, which this package finds and the loader may not. */
  findInFallbackFolders(name: string): string[];
}

export const describeOutdated = ({ path, lacks, has }: Outdated) =>
  `${path} is too old: it lacks ${some(lacks)}${has ? `, and ends at ${has}` : ''}`;

/** `user` is what needs the library, such as "the package". */
export function fixForOutdated({ name }: Outdated, user: string): string {
  const { title, from } = identifyLibraryFile(name) ?? {};
  if (from === 'driver') return `Update the NVIDIA driver, or use a build of ${user} for an older CUDA version.`;
  if (title)
    return `Update ${title} to the release that ${user} was built with, or put the folder of a newer copy first in LD_LIBRARY_PATH.`;
  const detail = /^lib(stdc\+\+|gcc_s)\./.test(name)
    ? "If that path is conda's or another bundled copy, update it or take its folder out of LD_LIBRARY_PATH."
    : 'glibc cannot be updated by itself.';
  return `Use a newer system or container image, or a build of ${user} for this one. ${detail}`;
}
