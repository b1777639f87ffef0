// Says whether the native files under a folder will load and run. No file is loaded or run.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { readableNames } from '../../native/file-names';
import { identifyLibraryFile } from '../../status/library-files';
import { type DoctorCheck, fail, ok, type Verdict, warn } from '../check';
import type { Loader } from '../loader';
import { type Build, copiesOf, describeBuild, examine, isForThisMachine } from './builds';
import { downloadChecks } from './downloads';
import { ignoring } from './ignore';
import { libraryChecks } from './library-checks';
import { isKnown, type Target } from './target';
import { type Contents, realPath, walk } from './walk';

export interface ScanOptions {
  ignore: string[];
  target: Target;
  /** This machine's loader. Without it, as for another machine or on macOS, only the GPU code is read. */
  loader: Loader | undefined;
}

const MAX_UNREADABLE = 50;
const FIND_BUILD =
  'Scan the folder that holds the GPU build. npm installs only the builds for the system that it runs on.';

export function requireScannable(path: unknown): string {
  if (typeof path !== 'string' || !path) throw new TypeError('scan must be the path of a folder, such as node_modules');
  if (!existsSync(path)) throw new RangeError(`Cannot scan ${path}: there is no such file or folder`);
  return path;
}

function compatibilityCheck(build: Build, builds: Build[], { target, loader }: ScanOptions): DoctorCheck[] {
  const { file, compatibility, alternative } = build;
  if (!compatibility) return [];
  const libraries = loader
    ? []
    : file.needed.filter((name) => identifyLibraryFile(name) && !copiesOf(name, build, builds)[0]);
  const replaced = compatibility.status === 'fail' && alternative;
  const label = target.mock && compatibility.status !== 'skip' ? '[mock] ' : '';
  const summary = [
    `${label}${describeBuild(build)}${isForThisMachine(file) ? '' : `, for ${file.platform} ${file.arch}`}`,
    compatibility.summary,
    libraries.length > 0 && `That machine also needs ${libraries.join(', ')}`,
    replaced && `Another build works: ${describeBuild(alternative)}`,
  ]
    .filter(Boolean)
    .join('\n');
  const fix = `${compatibility.fix} Or see that the package takes the other build: it may take the first whose libraries it finds.`;
  return [{ id: 'compatibility', ...(replaced ? warn(summary, fix) : { ...compatibility, summary }) }];
}

function unreadableCheck(root: string, { unreadable }: Contents): DoctorCheck[] {
  if (unreadable.length === 0) return [];
  const named = unreadable.slice(0, MAX_UNREADABLE).map(({ path, why }) => `${relative(root, path) || path} (${why})`);
  const more = unreadable.length > named.length ? ` and ${unreadable.length - named.length} more` : '';
  const lfs = unreadable.some(({ why }) => why.includes('Git LFS'))
    ? ' `git lfs pull` fetches what a pointer stands for.'
    : '';
  const fix = `Reinstall the packages of damaged files, and check the permissions of the others.${lfs}`;
  return [{ id: 'scan-unreadable', ...warn(`Could not be read: ${named.join(', ')}${more}`, fix) }];
}

function concernsIn(
  read: string,
  libraries: DoctorCheck[],
  others: DoctorCheck[],
  { unreadable }: Contents,
): Verdict | undefined {
  const concerns = (checks: DoctorCheck[]) =>
    checks.filter(({ status }) => status === 'fail' || status === 'warn').length;
  const findings = Object.entries({
    'librar(ies) missing or too old': concerns(libraries),
    'file(s) that may not run on the GPU': concerns(others),
    'file(s) or folder(s) that could not be read': unreadable.length,
  }).flatMap(([what, count]) => (count > 0 ? [`${count} ${what}`] : []));
  if (findings.length === 0) return undefined;
  return ([...libraries, ...others].some(({ status }) => status === 'fail') ? fail : warn)(
    `${read}: ${findings.join(', ')}`,
    'See each below. --ignore leaves out a build that you do not use.',
  );
}

const withReadableNames = ({ id, status, summary, fix }: DoctorCheck): DoctorCheck => ({
  id: readableNames(id),
  status,
  summary: readableNames(summary),
  ...(fix && { fix: readableNames(fix) }),
});

export function scan(path: string, options: ScanOptions): DoctorCheck[] {
  const { ignore, target, loader } = options;
  const root = realPath(path);
  const contents = walk(root, ignoring(ignore, root, path));
  const builds = examine(root, contents.files, target, loader);
  const relevant = loader ? builds.filter(({ file }) => isForThisMachine(file)) : builds;
  const libraries = [...(loader ? libraryChecks(builds, loader) : []), ...downloadChecks(relevant)];
  const compatibility = builds.flatMap((build) => compatibilityCheck(build, builds, options));

  const left = [
    builds.length > relevant.length && `${builds.length - relevant.length} for other systems`,
    ignore.length > 0 && `${contents.ignored} path(s) ignored`,
  ].filter(Boolean);
  const whose = loader ? ' for this machine' : '';
  const read = `Read ${relevant.length} native file(s)${whose} under ${root}${left.length > 0 ? ` (${left.join(', ')})` : ''}`;
  const clean = ok(`${read}${loader ? ': no GPU library is missing' : '. Their libraries were not looked for'}`);
  const nothingCompared = !loader && isKnown(target) && compatibility.length === 0;
  return [
    { id: 'scan', ...(concernsIn(read, libraries, compatibility, contents) ?? clean) },
    ...libraries,
    ...compatibility,
    ...(nothingCompared
      ? [{ id: 'compatibility', ...warn('No CUDA code was found, so nothing was compared', FIND_BUILD) }]
      : []),
    ...unreadableCheck(root, contents),
  ].map(withReadableNames);
}
