import { isJson } from '../model/event.ts';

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

/** A copy of a tool's result with its texts changed. Tags and encoded images are not text. */
export function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((member) => mapTexts(member, change));
  if (!isJson(value)) return value;
  const isText = (key: string): boolean =>
    !['type', 'base64', 'image_url'].includes(key) && !(key === 'data' && value.type === 'image');
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [
      key,
      isText(key) || typeof member !== 'string' ? mapTexts(member, change) : member,
    ]),
  );
}

export function textOf(result: unknown): string {
  const texts: string[] = [];
  mapTexts(result, (text) => {
    if (text) texts.push(text);
    return text;
  });
  return texts.join('\n');
}
