// Whether a file's CUDA code runs on a GPU and a driver, by NVIDIA's rules of compatibility.
import { basename } from 'node:path';
import { identifyLibraryFile } from '../../status/library-files';
import { cudaOfPtx, FIRST_WITH_ZSTD, majorOf, newestKnown, toolkitsFor } from '../../status/versions';
import { fail, ok, skip, type Verdict, warn, worst } from '../check';
import { type DriverNeed, describeNeed, highest, lowest, meets, needOfMajor, needOfVersion } from './driver-need';
import { type Image, type ModuleGroup, targetsOf } from './fat-binary';
import type { NativeFile } from './native-file';
import { capabilityOf, type Driver, describeDriver, describeGpu, type Gpu, isKnown, type Target } from './target';

/** These compile code without the driver, so that their version asks nothing of it. */
const COMPILERS = ['NVRTC', 'nvJitLink', 'nvFatbin'];
/** CUDA 13 writes every cubin in format 1.8. CUDA 12 does so from sm_100 on, and otherwise writes 1.7 as CUDA 11 does. */
const NEW_CUBINS = { minor: 8, cuda: 13, earlierFromSm: 100 };

/** The major CUDA version that built a file. A file with a static runtime and no PTX only narrows it down. */
interface Toolkit {
  least: number;
  most: number;
}

/** The major CUDA versions that a library's file name allows. A name with an implausible number says nothing. */
function majorsIn(name: string): number[] {
  const { cuda, title = '' } = identifyLibraryFile(name) ?? {};
  const majors = cuda && !COMPILERS.includes(title) ? cuda.split(' or ').map(majorOf) : [];
  return majors.filter((major) => major <= majorOf(newestKnown().cuda) + 1);
}

function majorsOf({ kind, sm, major, minor }: Image): number[] {
  if (kind === 'ptx') return [majorOf(cudaOfPtx(major, minor))];
  if (kind !== 'cubin') return [];
  const { cuda, earlierFromSm } = NEW_CUBINS;
  if (minor >= NEW_CUBINS.minor) return sm < earlierFromSm ? [cuda] : [cuda - 1, cuda];
  return [majorOf(toolkitsFor(capabilityOf(sm)).first ?? '10'), cuda - 1];
}

function toolkitOf({ path, needed, modules }: NativeFile): Toolkit | undefined {
  const images = modules.flatMap((group) => group.images);
  const clues = [...[basename(path), ...needed].map(majorsIn), ...images.map(majorsOf)].filter((of) => of.length > 0);
  if (clues.length === 0) return undefined;
  const least = clues.reduce((found, majors) => Math.max(found, Math.min(...majors)), 0);
  const isExact = clues.some((majors) => majors.every((major) => major === least));
  return { least, most: isExact ? least : clues.reduce((found, majors) => Math.max(found, ...majors), 0) };
}

export const hasCudaCode = (file: NativeFile) => file.modules.length > 0 || toolkitOf(file) !== undefined;

function runsOn({ kind, sm, suffix }: Image, gpu: number): boolean {
  if (kind !== 'cubin' && kind !== 'ptx') return false;
  if (suffix === 'a') return gpu === sm;
  const sameMajor = Math.floor(gpu / 10) === Math.floor(sm / 10);
  return gpu >= sm && (sameMajor || (kind === 'ptx' && suffix === ''));
}

/** What an image needs beyond a driver for its toolkit's major version. */
function needOfImage({ kind, major, minor, zstd }: Image): DriverNeed {
  const cuda = cudaOfPtx(major, minor);
  return highest([
    ...(kind === 'ptx' ? [needOfVersion(cuda, `the driver has to compile its PTX, which is from CUDA ${cuda}`)] : []),
    ...(zstd ? [needOfVersion(FIRST_WITH_ZSTD, 'its GPU code is compressed with Zstandard')] : []),
  ]);
}

/** A module needs no more than the least demanding of its images. */
const needOfModule = (images: Image[]) => lowest(images.map(needOfImage));

/** A GPU that has a name was listed by its driver. */
function needOfGpu({ sm, name }: Gpu): DriverNeed[] {
  const { first } = toolkitsFor(capabilityOf(sm));
  return first && !name ? [needOfVersion(first, 'older drivers do not know that GPU')] : [];
}

function rebuildFor({ sm }: Gpu): string {
  const { first, last } = toolkitsFor(capabilityOf(sm));
  const toolkit = last ? `CUDA ${last} or older` : first && `CUDA ${first} or later`;
  return `Use a build for sm_${sm}, or compile one with CMAKE_CUDA_ARCHITECTURES=${sm}${toolkit ? ` and ${toolkit}` : ''}.`;
}

function tooOld(driver: Driver, need: DriverNeed, where: string, gpu?: Gpu): Verdict {
  const update = `Update to ${describeNeed(need)}`;
  const summary = `Needs ${describeNeed(need)}${where}, because ${need.because}`;
  if (meets(driver, need) === undefined)
    return warn(
      `${summary}. This release of gpu-errors does not know ${describeDriver(driver)}`,
      `Check that nvidia-smi shows CUDA ${need.cuda} or later on that machine.`,
    );
  const knowsGpu = !gpu || needOfGpu(gpu).every((own) => meets(driver, own));
  return fail(
    `${summary}. It does not run on ${describeDriver(driver)}`,
    knowsGpu ? `${update}, or use a build from an older CUDA toolkit.` : `${update}.`,
  );
}

const countOf = (groups: { count: number }[]) => groups.reduce((sum, { count }) => sum + count, 0);

/** The driver loads each source file's code apart, so a file can run in part. */
function judgeGpu(file: NativeFile, modules: ModuleGroup[], base: DriverNeed, gpu: Gpu, driver?: Driver): Verdict {
  const name = describeGpu(gpu);
  const choices = modules.map((group) => ({
    ...group,
    fitting: group.images.filter((image) => runsOn(image, gpu.sm)),
  }));
  const covered = choices.filter(({ fitting }) => fitting.length > 0);
  if (covered.length === 0) {
    const unsure = modules.some(({ images }) => images.some(({ kind }) => kind === 'unknown'));
    return unsure
      ? warn(`Has no cubin or PTX for ${name}, but has code of a kind that is not known here`, rebuildFor(gpu))
      : fail(`Has no code for ${name}`, rebuildFor(gpu));
  }

  const needs = covered.map(({ fitting }) => highest([base, needOfModule(fitting), ...needOfGpu(gpu)]));
  const need = highest(needs);
  // NVIDIA's own libraries choose among modules for single architectures, and so does any use of an a or f target.
  const chooses = identifyLibraryFile(file.path) !== undefined;
  const general = choices.filter(({ images }) => images.some(({ suffix }) => suffix === ''));
  const lacking = chooses ? 0 : countOf(general.filter(({ fitting }) => fitting.length === 0));
  if (driver && !meets(driver, need)) {
    const verdict = tooOld(driver, need, ` on ${name}`, gpu);
    if (!needs.some((own) => meets(driver, own))) return verdict;
    const summary = `Some of its kernels need ${describeNeed(need)} on ${name}, because ${need.because}`;
    return { ...verdict, status: 'warn', summary };
  }
  if (lacking > 0) {
    return warn(
      `Has no code for ${name} in ${lacking} of its ${countOf(modules)} modules`,
      `Their kernels fail if the package uses them on that GPU. ${rebuildFor(gpu)}`,
    );
  }
  const compiled = covered.every(({ fitting }) => fitting.some(({ kind }) => kind === 'cubin'));
  const runs = `Runs on ${name} with ${driver ? describeDriver(driver) : describeNeed(need)}`;
  return ok(compiled ? runs : `${runs}. The driver compiles its PTX at first use, which can take minutes`);
}

/** A file without kernels of its own still runs those of its toolkit's libraries. */
function judgeSupport(toolkit: Toolkit | undefined, gpu: Gpu): Verdict | undefined {
  const { last } = toolkitsFor(capabilityOf(gpu.sm));
  if (!toolkit || !last || toolkit.least <= majorOf(last)) return undefined;
  return fail(`CUDA ${toolkit.least} has no code for ${describeGpu(gpu)}`, `Use a build for CUDA ${last} or older.`);
}

/** For a file without kernels, or a GPU that is not known. */
function judgeDriver(modules: ModuleGroup[], base: DriverNeed, driver?: Driver): Verdict {
  const needs = modules.map(({ images }) => needOfModule(images));
  const need = highest([base, ...(needs.length > 0 ? [lowest(needs)] : [])]);
  if (!driver) return ok(`Needs ${describeNeed(need)}`);
  if (!meets(driver, need)) return tooOld(driver, need, '');
  const all = highest(modules.flatMap(({ images }) => images.map(needOfImage)));
  const loads = `Loads on ${describeDriver(driver)}${modules.length > 0 ? '' : '. No kernel was found in it'}`;
  return ok(meets(driver, all) ? loads : `${loads}. On a GPU without a cubin in it, it needs ${describeNeed(all)}`);
}

function describeCode({ modules }: NativeFile, toolkit: Toolkit | undefined): string {
  const listed = (label: string, targets: string[]) => targets.length > 0 && `${label} ${targets.join(', ')}`;
  return [
    toolkit && `Built for CUDA ${toolkit.least}${toolkit.most > toolkit.least ? ` to ${toolkit.most}` : ''}`,
    listed('cubins for', targetsOf(modules, 'cubin')),
    listed('PTX for', targetsOf(modules, 'ptx')),
  ]
    .filter(Boolean)
    .join('; ');
}

function judge(file: NativeFile, toolkit: Toolkit | undefined, target: Target): Verdict {
  const { gpus, driver } = target;
  if (file.damage) return warn(`Its GPU code could not be read (${file.damage})`, 'Reinstall the package.');
  if (!isKnown(target)) return skip('Not compared with a GPU: name one with --capability and --driver');
  const modules = file.modules
    .map((group) => ({ ...group, images: group.images.filter(({ kind }) => kind !== 'lto') }))
    .filter(({ images, empty }) => images.length > 0 && !empty);
  const base = highest(toolkit ? [needOfMajor(toolkit.least, `it is built for CUDA ${toolkit.least}`)] : []);
  const judgeOne = (gpu: Gpu) =>
    modules.length > 0
      ? judgeGpu(file, modules, base, gpu, driver)
      : (judgeSupport(toolkit, gpu) ?? judgeDriver(modules, base, driver));
  const verdicts = gpus.length > 0 ? gpus.map(judgeOne) : [judgeDriver(modules, base, driver)];
  // An old card for the display does not keep a program from running on the other.
  const runsSomewhere = verdicts.some(({ status }) => status === 'ok');
  const verdict = worst(verdicts);
  if (verdict.status === 'fail' && runsSomewhere)
    return warn(verdict.summary, `Choose a GPU that it runs on with CUDA_VISIBLE_DEVICES. ${verdict.fix}`);

  const possible = toolkit && needOfMajor(toolkit.most, '');
  if (verdict.status !== 'ok' || !driver || !possible || meets(driver, possible)) return verdict;
  return warn(
    `Does not say which CUDA version built it. If that was ${toolkit.most}, it does not run on ${describeDriver(driver)}`,
    `Look that up in the package's documentation, or update to ${describeNeed(possible)}.`,
  );
}

export function compatibility(file: NativeFile, target: Target): Verdict {
  const toolkit = toolkitOf(file);
  const verdict = judge(file, toolkit, target);
  return { ...verdict, summary: `${verdict.summary}\n${describeCode(file, toolkit)}`.trimEnd() };
}
