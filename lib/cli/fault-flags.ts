// The flags that `mock` and `inject` share.
import { oneOf } from '../arguments/suggest';
import type { FaultOptions, Outcome } from '../mock/fault';
import type { Flag } from './command';

const NUMBERS = ['after', 'times', 'device', 'aboveBytes'] as const;
const SWITCHES = ['shared', 'deferred'] as const;

export const FAULT_FLAGS: Record<string, Flag> = {
  fail: {
    value: 'CALL=STATUS[,OPTION]...',
    help: 'make a call fail, crash or hang; options: after=N, times=N, device=N, aboveBytes=N, shared',
  },
  trace: { help: 'print each call and its status on standard error' },
};

export interface FlaggedFault {
  call: string;
  outcome: Outcome;
  options: FaultOptions;
}

function optionOf(text: string): [string, number | boolean] {
  const [name = '', value, ...more] = text.split('=').map((part) => part.trim());
  const key = oneOf('--fail option', name.replaceAll('-', ''), [...NUMBERS, ...SWITCHES]);
  if (key === 'shared' || key === 'deferred') {
    if (more.length === 0 && /^(true|false)$/.test(value ?? 'true')) return [key, value !== 'false'];
    throw new RangeError(`The --fail option ${key} takes no value, but got ${JSON.stringify(text)}`);
  }
  if (more.length === 0 && /^\d+$/.test(value ?? '')) return [key, Number(value)];
  throw new RangeError(`The --fail option ${key} takes a whole number, such as ${key}=2, not ${JSON.stringify(text)}`);
}

export function faultOf(text: string): FlaggedFault {
  const [first = '', ...options] = text.split(',');
  const [, call, status] = /^([^=]+)=\s*(\S.*?)\s*$/.exec(first) ?? [];
  if (!call || !status)
    throw new RangeError(`--fail takes CALL=STATUS, such as cuInit=CUDA_ERROR_NO_DEVICE, not ${JSON.stringify(text)}`);
  const worse: Record<string, Outcome> = { crash: { crash: true }, hang: { hang: true } };
  return {
    call,
    outcome: Object.hasOwn(worse, status.toLowerCase()) ? (worse[status.toLowerCase()] as Outcome) : { status },
    options: Object.fromEntries(options.filter((option) => option.trim()).map(optionOf)),
  };
}
