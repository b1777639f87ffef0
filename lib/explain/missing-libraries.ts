import { identifyLibraryFile } from '../status/library-files';
import type { MissingLibraryMatch } from './match';
import { anyOf, lazy, matchesOf } from './patterns';
import { gpuAddonFile } from './rules/shared';
import { translations } from './translations';

const FILE = /(?<![\w.+-])[\w+-][\w.+-]{0,80}?\.(?:so(?:\.\d{1,8}){0,4}|dll|dylib|node|pyd)(?![\w-]|\.\w)/.source;
const FOLDER = /(?:[^'"`]{0,300}?[\\/])?/.source;
const CANNOT_WORDS = [
  'could not',
  "couldn't",
  'cannot',
  'can not',
  "can't",
  'failed to',
  'unable to',
  'error',
  'error while',
  'failure',
];
const LOAD_WORDS = ['load', 'open', 'find', 'locate', 'dlopen', 'import', 'dynamically load', 'dynamically open'];
export const CANNOT = anyOf(CANNOT_WORDS);
export const LOAD = `${anyOf(LOAD_WORDS)}(?:ing)?`;
export const cannotLoadKeywords = CANNOT_WORDS.flatMap((cannot) => LOAD_WORDS.map((load) => `${cannot} ${load}`));

export const MODULE_NOT_FOUND = [
  'module could not be found',
  "can't find dependent libraries",
  '0x8007007e',
  'or one of its dependencies',
  ...translations.moduleNotFound,
];
export const DLL_NOT_FOUND_EXITS = ['0xc0000135', '3221225781', '-1073741515', 'STATUS_DLL_NOT_FOUND'];

/** For the prefilter: a report has a word of `file` and one of `absent`, or else one of `loadFailure`. */
export const loaderKeywords = () => ({
  file: ['.so', '.dll', '.dylib', '.node', '.pyd'],
  absent: [
    ...[
      ...CANNOT_WORDS,
      'no such file',
      'missing',
      'not found',
      'not be found',
      'does not exist',
      'not available',
      'not loaded',
    ],
    ...['failed', 'your library path', ...translations.cannotOpen, ...translations.notFound],
  ],
  loadFailure: [
    ...[...cannotLoadKeywords, ...MODULE_NOT_FOUND, ...DLL_NOT_FOUND_EXITS],
    ...['DllNotFoundException', 'UnsatisfiedLinkError', 'error 126', 'code 126'],
  ],
});

const patterns = lazy(() => {
  const pattern = (source: string) => new RegExp(source, 'gi');
  return {
    file: pattern(FILE),
    // The loader's own words name the file that is absent, where a program names the one that it asked for.
    absent: [
      pattern(
        `(${FILE})['"]?: (?:cannot open shared object(?! file: (?:perm|oper|too))|cannot open(?: shared)?\\s*(?:$|"[,}])|no such file|${anyOf(translations.cannotOpen)})`,
      ),
      pattern(`no such file or directory, \\w+ '${FOLDER}(${FILE})'`),
      pattern(`could not satisfy dependency (${FILE})`),
      pattern(`depends on ['"]${FOLDER}(${FILE})['"] which is missing`),
      pattern(
        `(${FILE})(?:\\.\\*\\S{0,8})?['"]?[,:]? (?:[-=]> |needed by \\S{1,300} |(?:is|was) )?(?:not found|not available|missing|does not exist|(?:could |can ?)not (?:be )?found)`,
      ),
      pattern(`library not loaded: ${FOLDER}(${FILE})`),
    ],
    asked: pattern(`(?:${CANNOT} ${LOAD}|DllNotFoundException|missing|LoadLibrary\\w* failed)\\b.{0,300}?(${FILE})`),
    askedOtherwise: [
      pattern(`(${FILE})\\W{0,3}(?:library )?(?:failed to load|${CANNOT} be loaded|load failed)`),
      pattern(`(?:dlopen|LoadLibrary\\w*) ?\\(['"]?${FOLDER}(${FILE})[^()]{0,40}\\) failed`),
      pattern(`make sure (?:that )?(${FILE}) is in your library path`),
      pattern(`(${FILE}) ?(?:est |wurde )?${anyOf(translations.notFound)}`),
      pattern(`${anyOf(translations.notFound)}\\S? ?(${FILE})`),
    ],
    dllNotFound: new RegExp(anyOf([...MODULE_NOT_FOUND, /(?:error|code)[ :=#(['"]{1,4}126\b/]), 'i'),
    stem: pattern(
      `(?:${CANNOT} ${LOAD} (?:[a-z]+ ){0,4}['"\`](?:lib)?|cannot find -l|DllNotFoundException: (?!unable)|UnsatisfiedLinkError: no )([\\w-]{4,40})(?![\\w.-])`,
    ),
  };
});

// The file is there, and something else is wrong with it.
const otherReason =
  /undefined symbol|symbol lookup|WinError (?!126)\d|version `|wrong ELF|invalid ELF|too short|permission denied|static TLS|map segment|init failure|(?:error|code)\D{0,8}(?:5|127|193|1114|1455)\b|procedure could not|paging file|not a valid win32|symbol \w+,? version/i;
export const hasOtherReason = (line: string) => otherReason.test(line);
// PyTorch loads each file in its own folder, so a file of its own that it names is there.
const listedFile = /Error loading "[^"]{0,400}\\torch\\lib\\([\w.-]{1,80}\.dll)"? or one of its dependencies/;
export const dllNotFoundExit = new RegExp(`(?<!\\d)${anyOf(DLL_NOT_FOUND_EXITS)}\\b`, 'i');
// A package's own file that is built on GPU libraries.
const gpuPlugin =
  /libcu(?:df|ml|graph|vs|statevec|tensornet)|libnvidia|_nvidia|libsycl|libze_|libva[.-]|libmfx|cuda|cublas|cudnn|cufft|cusparse|opencl|ocl\d|tensorrt|onnxruntime_providers|_gpu|zlibwapi|vulkan|directml|ggml-(?:hip|metal)|moltenvk|libmlxc?\.|webgpu_dawn/i;
const gpuPackage = new RegExp(anyOf([gpuAddonFile, /gpu|onnx|tensorflow|tfjs|llama|ggml|torch|cupy/]), 'i');

const UNNAMED_HINT =
  'A GPU library is missing, and this line does not name its file, so look at the lines above it. On Linux, ' +
  '`npx gpu-errors doctor --scan node_modules` names the GPU libraries that installed packages lack. On Windows, ' +
  'check that the bin folders of the CUDA and cuDNN versions that the package needs are on PATH.';

const unnamed = (hint: string): MissingLibraryMatch => ({ type: 'missing-library', file: null, hint });

/** CUDA is named only where the file that needs the DLL is a CUDA build. */
const unnamedDll = (needer: string) =>
  unnamed(
    `Windows could not find a DLL that ${needer} needs, and does not say which. ` +
      (/cuda|cublas|cudnn|cufft|cusparse|tensorrt/i.test(needer)
        ? 'For a CUDA build it is usually the CUDA runtime, cuBLAS or cuDNN in the major version that it was built ' +
          'for, or else the Visual C++ runtime. '
        : 'Install the current Microsoft Visual C++ Redistributable, whose absence is a common cause, and check that ' +
          'the DLLs that came with it are still beside it. ') +
      'List the DLLs with `dumpbin /dependents`, then install the missing one or add its folder to PATH.',
  );

function whereItBelongs(file: string): string {
  if (/\.dylib$/.test(file)) return 'it is beside the program that needs it, outside app.asar';
  return `its folder is on ${/\.dll$/i.test(file) ? 'PATH' : 'LD_LIBRARY_PATH'}`;
}

function named(file: string): MissingLibraryMatch {
  const hint =
    identifyLibraryFile(file)?.hint ??
    `The GPU code needs ${file}, which is not part of the driver or the CUDA toolkit. Install or reinstall the ` +
      `package that provides it, and check that ${whereItBelongs(file)}.`;
  return { type: 'missing-library', file, hint };
}

/** A missing library that a rule has found. `like` is the file whose advice fits one that the text does not name. */
export function missingLibrary(file: string | null, like?: string): MissingLibraryMatch {
  return file ? named(file) : unnamed(like ? named(like).hint : UNNAMED_HINT);
}

function namedOrDependency(file: string): MissingLibraryMatch {
  const match = named(file);
  return { ...match, hint: `Either ${file} or one of its dependencies is missing. ${match.hint}` };
}

const captures = (line: string, pattern: RegExp) => matchesOf(pattern, line).map((match) => match[1] ?? match[0]);
const isGpuFile = (file: string) => Boolean(identifyLibraryFile(file)) || gpuPlugin.test(file);

/** The GPU libraries that one plain line reports as missing, in the words of a system's loader or linker. */
export function missingLibrariesIn(line: string): MissingLibraryMatch[] {
  const { file, absent, asked, askedOtherwise, dllNotFound, stem } = patterns();
  const files = captures(line, file);
  if (files.length > 0) {
    const gone = absent.flatMap((pattern) => captures(line, pattern));
    // Any file counts when a GPU library needs it.
    if (gone.length > 0) return files.some(isGpuFile) ? gone.map(named) : [];
  }
  if (dllNotFoundExit.test(line)) return [unnamedDll('the program')];
  if (otherReason.test(line)) return [];
  const listed = listedFile.exec(line)?.[1];
  if (listed && !identifyLibraryFile(listed)) return [unnamedDll(listed)];
  const blamed = /or one of its dependencies/.test(line) ? namedOrDependency : named;

  const wanted = files.length > 0 ? [asked, ...askedOtherwise].flatMap((pattern) => captures(line, pattern)) : [];
  const vendorFiles = wanted.filter((name) => identifyLibraryFile(name) || /^zlibwapi/i.test(name));
  if (vendorFiles.length > 0) return vendorFiles.map(blamed);

  const spelledOut = captures(line, stem).map((name) => (/dll/i.test(line) ? `${name}.dll` : `lib${name}.so`));
  const byStem = spelledOut.filter((name) => identifyLibraryFile(name));
  if (byStem.length > 0) return byStem.map(blamed);

  if (dllNotFound.test(line) && (!/\b126\b/.test(line) || /module|dll|load ?library/i.test(line))) {
    const vendorFile = files.find((name) => identifyLibraryFile(name));
    if (vendorFile) return [blamed(vendorFile)];
    // Windows blames the file that was asked for, which is usually there.
    const namesAnother = files.length > 0 || /while importing|\.node\b/.test(line);
    return !namesAnother || gpuPlugin.test(line) || gpuPackage.test(line)
      ? [unnamedDll(files.at(-1) ?? 'the program')]
      : [];
  }

  const plugin = wanted.find((name) => /\.dll$/i.test(name) && gpuPlugin.test(name));
  return plugin && /DllNotFoundException\W+Unable/.test(line) ? [unnamedDll(plugin)] : [];
}
