import { Script } from 'node:vm';
import type { World } from '../runtime/machine/world.ts';
import { LIMITS, LimitError } from '../runtime/values/limits.ts';

const STEP = Symbol.for('hookrules.step');
let caller: Script | undefined;

/** A time limit shared by the steps of one event. Only the `vm` watchdog can stop a regex that is running. */
export function deadline(): World['bounded'] {
  let left = LIMITS.time.most * 1000;
  return <T>(step: () => T): T => {
    if (left < 1) throw new LimitError('time');
    const start = Date.now();
    caller ??= new Script('globalThis[Symbol.for("hookrules.step")]()');
    Reflect.set(globalThis, STEP, step);
    try {
      return caller.runInThisContext({ timeout: left, displayErrors: false });
    } catch (error) {
      throw (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new LimitError('time') : error;
    } finally {
      left -= Math.max(Date.now() - start, 0);
    }
  };
}
