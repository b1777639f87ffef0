import { libraryIds } from '../status/catalogue';
import { codesOf } from '../status/codes';
import { callPrefixes } from './mentions';
import { lazy } from './patterns';
import { allPhrases } from './phrases';
import { translations } from './translations';
import { WordMatcher } from './word-matcher';

// A line can hold a finding only if it has a sign of both kinds.
const FAILURE = 1;
const GPU = 2;
const BOTH = FAILURE | GPU;

const failureSigns = [
  ...['error', 'err:', 'err=', 'err ', 'err(', 'err_', 'errc', 'fail', 'exception', 'assert', 'invalid', '(-217'],
  ...['return', 'result', 'status', ' code', '_code', '(code', ' vs. ', 'create:', 'create()', 'cuinit', 'nvmlinit'],
  ...['not ', "n't", 'n’t', 'unable', 'missing', 'no such', 'enqueue', 'able to be', 'no working'],
  ...['oom when', 'out of gpu', 'illegal value', 'your library path'],
  ...translations.cannotOpen,
  ...translations.notFound,
];
const gpuSigns = [
  ...['cuda', 'cupy', 'nvidia', 'gpu', 'ocl', 'tensorrt', 'onnx', 'boost', 'thrust', '(-', 'curesult', '.cu'],
  ...['.so', 'dll', '.dylib', '.node', '-lcu', '-lnv', 'loadlib', 'load lib', 'nvinfer'],
  ...['clerr', 'cl err', 'cl_err', 'cl::err', 'cl_succ', 'clexc'],
  ...['cuerror', 'cloo.', 'clblast', 'create_buffer', 'context failed', 'allocated so far', 'bytes (total'],
  ...['enqueuend', 'enqueueread', 'enqueuewrite', 'enqueuemap', 'cl.setk', 'cl.buildp'],
  ...['parallel_for', 'myelin', '(error-code', 'build program', 'program build'],
  ...[
    'command queue',
    'kernel arg',
    'program executable',
    'ute kernel',
    'eue kernel',
    '_cl(',
    '_cl ',
    '_cl]',
    'pinned mem',
  ],
];
const sureSigns = [
  ...translations.moduleNotFound,
  ...['module could not', 'c0000135', '3221225781', '1073741515', 'dll_not_found'],
  ...['out of resources', 'out of host mem', 'invalid buffer size'],
  ...[
    'this indicates',
    'this error',
    'the api call',
    'an exception occ',
    'while executing a',
    ' : error -',
    '] assertion ',
  ],
];

// The start of a name or phrase is sign enough, and keeps the matcher small.
const NAME_START = 12;
const PHRASE_START = 20;

function phraseSigns(): (readonly [string, number])[] {
  return allPhrases().flatMap(({ text, standsAlone, fromName }) => {
    // A name of one word, such as MEMORY, counts only after a word that is a sign itself.
    if (fromName && !standsAlone && !text.includes(' ')) return [];
    const spellings = fromName ? [text, text.replaceAll(' ', '_'), text.replaceAll(' ', '')] : [text];
    return spellings
      .filter((spelling) => standsAlone || !failureSigns.some((sign) => spelling.includes(sign)))
      .map((spelling) => [spelling.slice(0, PHRASE_START), standsAlone ? BOTH : FAILURE] as const);
  });
}

const matcher = lazy(() => {
  const names = libraryIds.flatMap((id) => Object.keys(codesOf(id))).map((name) => name.slice(0, NAME_START));
  // An OpenCL call and a negative number make a report without any other word.
  const openclCalls = callPrefixes.filter((prefix) => prefix.startsWith('cl'));
  return new WordMatcher([
    ...failureSigns.map((sign) => [sign, FAILURE] as const),
    ...[...gpuSigns, ...libraryIds, ...callPrefixes].map((sign) => [sign, GPU] as const),
    ...[...sureSigns, ...names, ...openclCalls].map((sign) => [sign, BOTH] as const),
    ...phraseSigns(),
  ]);
});

/**
 * Returns a test for whether a stretch of raw UTF-8 can hold a finding, which spares most lines of a log the readers.
 * `aboutGpu`: the caller has named a library, so that the line need not.
 */
export function sieveFor(raw: string, aboutGpu: boolean): (start: number, end: number) => boolean {
  return matcher().scan(raw, aboutGpu ? FAILURE : BOTH);
}
