export { type CodeEffect, effectsIn } from '../inline/effects.ts';
