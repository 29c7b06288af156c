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

/** Keys whose short values give a result its shape. A host that misses one sends the unmasked original. */
const TAGS = ['type', 'mode', 'status', 'cellType', 'cell_type', 'edit_mode', 'exitMeaning', 'mimeType', 'media_type'];

/** A copy of a tool's result with its texts changed. Tags and encoded images are not text. */
export function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((member) => mapTexts(member, change));
  if (!isJson(value)) return value;
  const isMedia = (key: string): boolean =>
    key === 'base64' || key === 'image_url' || (key === 'data' && (value.type === 'image' || value.type === 'audio'));
  const isText = (key: string, text: string): boolean =>
    !isMedia(key) && !(TAGS.includes(key) && /^[a-z_/]{1,24}$/.test(text));
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [
      key,
      typeof member !== 'string' || isText(key, member) ? mapTexts(member, change) : member,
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
