import { requireAddon } from '../device/access';
import { backendErrors } from '../errors/backend-error';
import { mockLibraryPath } from './override';

export interface MockLibrary {
  path: string;
  /** Runs commands, and gives their answers. */
  control(...commands: string[]): string;
}

export function openMock(): MockLibrary {
  const { library } = requireAddon();
  const path = mockLibraryPath() ?? '';
  const handle = library.open(path);
  if (typeof handle === 'string') throw backendErrors('gpu-errors').libraryNotFound('the mock', [handle]);
  return {
    path,
    control(...commands) {
      const answer = library.controlMock(handle, commands.join(' '));
      if (answer.startsWith('!')) throw new Error(`${path} refused a command, because ${answer.slice(1)}`);
      return answer;
    },
  };
}
