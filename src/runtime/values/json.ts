import { isJson } from '../../model/event.ts';

/** The keys after a field's first name: `input.a.b[0]` gives `a`, `b`, `0`. */
export const keysOf = (field: string): string[] => field.replaceAll(']', '').replaceAll('[', '.').split('.').slice(1);

export function valueAt(root: unknown, keys: string[]): unknown {
  let value = root;
  for (const key of keys) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

/** A copy with one value set, and the objects on the way to it made where they are missing. */
export function withValueAt(root: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValueAt(valueAt(root, [key]), rest, value);
  return Array.isArray(root) ? Object.assign([...root], { [key]: inner }) : { ...(isJson(root) && root), [key]: inner };
}
