import type { Exit, Process } from '../runtime/machine/world.ts';
import { postTo } from './handlers/post.ts';
import { startProcess } from './handlers/process.ts';

export const runProcess = (process: Process): Promise<Exit> =>
  process.post ? postTo(process.post, process) : startProcess(process);
