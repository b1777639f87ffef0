// GPU_ERRORS_MOCK, and how a child process is given this process's choice of libraries.
import { oneOf } from '../arguments/suggest';
import { fileSetting, libraryVariables, setting } from '../native/settings';
import { currentState, overridden } from './state';

/** When the mock is used: never, for an API that is unavailable, or for every API. */
export type MockMode = 'off' | 'auto' | 'always';
export const mockModes: readonly MockMode[] = ['off', 'auto', 'always'];

export function mockMode(): MockMode {
  return oneOf('GPU_ERRORS_MOCK value', setting('GPU_ERRORS_MOCK') ?? 'off', mockModes);
}

/** The variables that make a child process choose its libraries as this one does, given its mock mode. */
export function libraryEnvironment(mode: 'off' | 'always'): Record<string, string> {
  const overrides = currentState()?.overrides;
  const env: Record<string, string> = { GPU_ERRORS_MOCK: overrides?.size ? 'off' : mode };
  for (const id of overridden) {
    const override = overrides?.get(id);
    const path = override?.path ?? fileSetting(libraryVariables[id]);
    if (path) Object.assign(env, override?.env?.(), { [libraryVariables[id]]: path });
  }
  return env;
}
