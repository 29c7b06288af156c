import { BUILT_IN } from './catalog.ts';

export { unversioned } from './catalog.ts';
export const programNamed = BUILT_IN.named;
