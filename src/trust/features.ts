import { react } from '../runtime/actions/react.ts';
import type { Features } from '../runtime/judge.ts';
import { analyseShell } from '../runtime/shell/analyse.ts';
import type { World } from '../runtime/world.ts';

export const ALL_FEATURES: Features = { shell: analyseShell, react };

/** For a world that looks, but starts no process: what a command would answer stays unknown. */
export const runNothing: World['run'] = async () => ({ output: '', trouble: 'was not run' });
