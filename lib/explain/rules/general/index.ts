import type { ToolRecords } from '../rule';
import { turnGpuOff } from '../shared';
import { absences } from './absences';
import { failures } from './failures';
import { misfits } from './misfits';

/** What any program may say in its own words. These count only for a message in which nothing else is found. */
export const general: ToolRecords = {
  title: 'Any program',
  workaround: turnGpuOff,
  rules: [...misfits, ...absences, ...failures],
};
