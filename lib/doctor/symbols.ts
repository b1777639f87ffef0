// Finds the libraries that are there and too old: the C and C++ runtimes by their symbol versions, and CUDA's libraries
// also by their functions, because every release of a major version gives its symbols the same version.
import { peekFile } from '../native/binary-file';
import type { ElfFile } from '../native/elf';
import { type ElfSymbols, elfSymbols } from '../native/elf-symbols';
import { identifyLibraryFile } from '../status/library-files';
import { compareVersions } from '../status/versions';
import type { Outdated } from './loader';

const RUNTIME_VERSION = /^(GLIBC|GLIBCXX|CXXABI|GCC)_/;
const MOCK_MARKER = 'gpuErrorsMockControl';

/** How a library's functions begin, for symbols that carry no version. */
const FUNCTIONS: Record<string, RegExp> = {
  'CUDA driver': /^cu[A-Z]/,
  'CUDA runtime': /^(__)?cuda[A-Z]/,
  cuBLAS: /^cublas[A-Z]/,
  cuDNN: /^cudnn[A-Z]/,
  cuSPARSE: /^cusparse[A-Z]/,
  nvJitLink: /^(__)?nvJitLink[A-Z]/,
  NVML: /^nvml[A-Z]/,
};

export interface Linked {
  path: string;
  file: ElfFile;
}

const familyOf = (version: string) => version.replace(/[\d.]+$/, '');
const byNumber = (a: string, b: string) => compareVersions(a.slice(familyOf(a).length), b.slice(familyOf(b).length));

/** The newest version of each family, such as GLIBCXX and CXXABI. */
const newestOf = (versions: string[]) => [
  ...new Map(versions.toSorted(byNumber).map((version) => [familyOf(version), version])).values(),
];

export class SymbolCheck {
  private readonly tables = new Map<string, ElfSymbols | undefined>();

  /** `users` are a file and all that it loads, and `libraries` are the latter by the names that they were asked by. */
  outdated(users: Linked[], libraries: Map<string, Linked | undefined>): Outdated[] {
    return [...libraries].flatMap(([name, library]) => {
      // A program names its own dynamic loader, which need not be the one on the search path.
      if (!library || library.file.damage || name.startsWith('ld-linux')) return [];
      const isGpuLibrary = identifyLibraryFile(name) !== undefined;
      if (isGpuLibrary && this.symbolsOf(library)?.defined.has(MOCK_MARKER)) return [];
      const defined = library.file.definedVersions;
      const versions = users
        .flatMap(({ file }) => file.neededVersions)
        .filter((need) => need.library === name && (isGpuLibrary || RUNTIME_VERSION.test(need.version)))
        .map(({ version }) => version)
        // The loader accepts a library that has no versions at all.
        .filter((version) => defined.length > 0 && !defined.includes(version));
      if (versions.length > 0) {
        const lacks = newestOf(versions);
        const has = newestOf(defined).filter((own) => lacks.some((version) => familyOf(version) === familyOf(own)));
        return [{ name, path: library.path, lacks, ...(has.length > 0 && { has: has.join(', ') }) }];
      }
      // A function could be in a part of the same library that is missing.
      const isWhole = () => [...libraries].every(([other, found]) => found || !sharesFunctions(name, other));
      const lacks = isGpuLibrary && isWhole() ? this.missingFunctions(name, library, users) : [];
      return lacks.length > 0 ? [{ name, path: library.path, lacks }] : [];
    });
  }

  private missingFunctions(name: string, library: Linked, users: Linked[]): string[] {
    const defined = this.symbolsOf(library)?.defined;
    if (!defined) return [];
    const pattern = FUNCTIONS[identifyLibraryFile(name)?.title ?? ''];
    const wanted = users
      .filter(({ file }) => file.needed.includes(name))
      .flatMap((user) => {
        const indices = user.file.neededVersions.filter((need) => need.library === name).map(({ index }) => index);
        const symbols = this.symbolsOf(user)?.wanted ?? [];
        return symbols.filter((symbol) =>
          symbol.version < 2 ? pattern?.test(symbol.name) : indices.includes(symbol.version),
        );
      });
    return [...new Set(wanted.map((symbol) => symbol.name))].filter(
      (symbol) => !defined.has(symbol) && !users.some((user) => this.symbolsOf(user)?.defined.has(symbol)),
    );
  }

  private symbolsOf({ path }: Linked): ElfSymbols | undefined {
    if (!this.tables.has(path)) this.tables.set(path, peekFile(path, elfSymbols));
    return this.tables.get(path);
  }
}

/** cuBLAS and cuDNN are several files each. */
const sharesFunctions = (a: string, b: string) => identifyLibraryFile(a)?.title === identifyLibraryFile(b)?.title;
