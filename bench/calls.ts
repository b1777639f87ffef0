// The cost of a check, beside the cheapest native call there is: the C library's abs(0).
import koffi from 'koffi';
import vendor from '../scripts/vendor';
import { compare, perTurn, type Row, root } from './measure';

const { cuda } = require(root) as typeof import('../lib');
const libc = koffi.load('libc.so.6');

export function measureSuccess(): Row[] {
  // With one to six parameters, so that the wrappers' shared code has met all sorts.
  const functions = Array.from({ length: 30 }, (_, index) =>
    libc.func('abs', 'int', Array(1 + (index % 6)).fill('int')),
  );
  const wrappers = functions.map((fn) => cuda.wrap(fn));
  for (let turn = 0; turn < 20_000; turn++) {
    for (const [index, wrapper] of wrappers.entries()) wrapper(...Array(1 + (index % 6)).fill(0));
  }
  const [abs] = functions;
  const [wrapped] = wrappers;
  if (!abs || !wrapped) return [];

  const TURNS = 200_000;
  const byHand = perTurn(TURNS, (turns) => {
    for (let turn = 0; turn < turns; turn++) if (abs(0) !== 0) throw new Error('abs failed');
  });
  const checked = perTurn(TURNS, (turns) => {
    for (let turn = 0; turn < turns; turn++) cuda.throwIfFailed(abs(0), 'abs');
  });
  const throughWrapper = perTurn(TURNS, (turns) => {
    for (let turn = 0; turn < turns; turn++) wrapped(0);
  });
  // The same six arguments serve all, since koffi ignores those that a function does not take.
  const rotatingByHand = perTurn(TURNS, (turns) => {
    for (let turn = 0; turn < turns; turn++)
      if (functions[turn % 30]?.(0, 0, 0, 0, 0, 0) !== 0) throw new Error('abs failed');
  });
  const rotating = perTurn(TURNS, (turns) => {
    for (let turn = 0; turn < turns; turn++) wrappers[turn % 30]?.(0, 0, 0, 0, 0, 0);
  });
  const baseline = 'a hand-written if';
  return [
    { what: 'throwIfFailed on success', baseline, must: 1.05, ...compare(150, 'ns', checked, byHand) },
    { what: 'a wrapped call, 30 wrapped', baseline, must: 1.25, ...compare(150, 'ns', throughWrapper, byHand) },
    {
      what: 'all 30 in turn, from one call site',
      baseline,
      must: 1.25,
      ...compare(150, 'ns', rotating, rotatingByHand),
    },
  ];
}

export function measureFailure(): Row[] {
  const cuInit = koffi.load(vendor.driver).func('int cuInit(uint)');
  const first = cuda.result(cuInit(1), null, 'cuInit');
  if (first.ok || !first.error.log) throw new Error("The real driver's log should be in use");

  const catching = (fail: () => void) =>
    perTurn(5000, (turns) => {
      let caught = 0;
      for (let turn = 0; turn < turns; turn++) {
        try {
          fail();
        } catch {
          caught++;
        }
      }
      if (caught !== turns) throw new Error('Every turn should throw');
    });
  const plain = catching(() => {
    throw new Error('cuMemAlloc failed');
  });
  const ours = catching(() => cuda.throwIfFailed(2, 'cuMemAlloc'));
  return [
    {
      what: 'throw and catch, real driver loaded',
      baseline: 'throw new Error',
      must: 2,
      ...compare(75, 'ns', ours, plain),
    },
  ];
}
