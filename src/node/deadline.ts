import { Script } from 'node:vm';
import { MoreTime } from '../runtime/machine/more-time.ts';
import type { World } from '../runtime/machine/world.ts';
import { LIMITS, LimitError, LONG_LIST } from '../runtime/values/limits.ts';

const STEP = Symbol.for('hookrules.step');
let caller: Script | undefined;

/** A time limit shared by the steps of one event. Only the `vm` watchdog can stop a regex that is running. */
export function deadline(): World['bounded'] {
  let [seconds, spent] = [LIMITS.time.most, 0];
  return <T>(step: () => T): T => {
    const left = seconds * 1000 - spent;
    if (left < 1) throw new LimitError('time', seconds);
    const start = Date.now();
    caller ??= new Script('globalThis[Symbol.for("hookrules.step")]()');
    Reflect.set(globalThis, STEP, step);
    try {
      return caller.runInThisContext({ timeout: left, displayErrors: false });
    } catch (error) {
      if (error instanceof MoreTime) seconds = LIMITS.time.most + LONG_LIST.seconds;
      throw (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
        ? new LimitError('time', seconds)
        : error;
    } finally {
      spent += Math.max(Date.now() - start, 0);
    }
  };
}
