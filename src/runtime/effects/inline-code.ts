import { type CodeEffect, effectsIn as read } from '../inline/effects.ts';

export function effectsIn(code: string, backticksRun: boolean, args?: string[]): CodeEffect[] {
  return read(code, backticksRun, args);
}
