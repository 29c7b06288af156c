import { isJson } from '../../model/event.ts';

export interface Flaw {
  path: (string | number)[];
  message: string;
}

/** Finds the first flaw in a JSON value. The guard script checks settings too, and is too small to carry zod. */
export type Shape = (value: unknown) => Flaw | undefined;

export const must =
  (wanted: string, holds: (value: unknown) => boolean): Shape =>
  (value) =>
    holds(value) ? undefined : { path: [], message: `It has to be ${wanted}` };

export const text: Shape = must('text', (value) => typeof value === 'string');
export const flag: Shape = must('true or false', (value) => typeof value === 'boolean');

export const oneOf = (...words: string[]): Shape =>
  must(`one of ${words.join(', ')}`, (value) => words.includes(value as string));

export const orNull =
  (shape: Shape): Shape =>
  (value) =>
    value === null ? undefined : shape(value);

function firstFlaw(members: [string | number, unknown][], shapeAt: (key: string | number) => Shape | undefined) {
  for (const [key, member] of members) {
    const flaw = shapeAt(key)?.(member);
    if (flaw) return { ...flaw, path: [key, ...flaw.path] };
  }
  return undefined;
}

export const list =
  (member?: Shape): Shape =>
  (value) =>
    must('a list', Array.isArray)(value) ?? firstFlaw([...(value as unknown[]).entries()], () => member);

/** An object whose keys have these shapes where they are present. */
export const object =
  (keys: Record<string, Shape>, required: string[] = []): Shape =>
  (value) => {
    if (!isJson(value)) return must('an object', isJson)(value);
    const missing = required.find((key) => !(key in value));
    if (missing) return { path: [], message: `It needs \`${missing}\`` };
    return firstFlaw(Object.entries(value), (key) => (Object.hasOwn(keys, key) ? keys[key] : undefined));
  };

/** An object whose `type` says which of these it is. */
export const byType =
  (kinds: Record<string, Shape>): Shape =>
  (value) =>
    object({ type: oneOf(...Object.keys(kinds)) }, ['type'])(value) ?? kinds[(value as { type: string }).type]?.(value);

/** The same shape for each of these space-separated keys. */
export const each = (keys: string, shape: Shape): Record<string, Shape> =>
  Object.fromEntries(keys.split(' ').map((key) => [key, shape]));
