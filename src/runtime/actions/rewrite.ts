import type { Json } from '../../model/event.ts';
import type { Action, Setting } from '../../model/policy.ts';
import type { Scope } from '../fields.ts';
import { keysOf, withValueAt } from '../json.ts';
import { fill, shellQuoted } from '../templates.ts';
import { isUnknown, literal } from '../unknown.ts';

/** `skipped` says why a rewrite that was due could not be made. */
export type Attempt = 'done' | 'no match' | { skipped: string };

const UNKNOWN_VALUE = { skipped: 'a value is unknown' };

function settingOf(setting: Setting, scope: Scope): unknown {
  if (Array.isArray(setting)) return setting.map((member) => settingOf(member, scope));
  return typeof setting === 'object' ? fill(setting.text, scope) : setting;
}

/** Gathers the changes to one call. Each is made to the original, so no rewrite feeds another. */
export class Rewrite {
  private readonly edits: { start: number; end: number; text: string }[] = [];
  private readonly settings = new Map<string, unknown>();

  constructor(
    private readonly original: Json,
    private readonly script: string,
  ) {}

  replace(action: Extract<Action, { do: 'replace' }>, scope: Scope): Attempt {
    const words = scope.item.kind === 'command' ? scope.item.find(action.words) : undefined;
    if (!words) return 'no match';
    const texts = action.with.map((word) => fill(word, scope));
    if (texts.some(isUnknown)) return UNKNOWN_VALUE;
    const text = texts.map(shellQuoted).join(' ');
    const unwritten = { skipped: `\`${action.words.join(' ')}\` is not written out in the call. Use \`${text}\`` };
    const [first, last] = [words[0]?.origin, words.at(-1)?.origin];
    if (!first || first.source !== last?.source) return unwritten;
    // A nested script, as in `sh -c '…'`, can be edited where it stands word for word and needs no new quotes.
    const whole = literal(this.script);
    const offset = whole.indexOf(first.source);
    const isNested = first.source !== whole;
    if (offset < 0 || offset !== whole.lastIndexOf(first.source) || (isNested && text.includes("'"))) return unwritten;
    const [start, end] = [offset + first.start, offset + last.end];
    if (this.edits.some((edit) => edit.start < end && start < edit.end)) return 'no match';
    this.edits.push({ start, end, text });
    return 'done';
  }

  set({ field, value }: Extract<Action, { do: 'set' }>, scope: Scope): Attempt {
    const setting = settingOf(value, scope);
    if (isUnknown(JSON.stringify(setting))) return UNKNOWN_VALUE;
    this.settings.set(field, setting);
    return 'done';
  }

  /** The new input, unless it equals the old one. */
  get input(): Json | undefined {
    let input = this.original;
    if (this.edits.length > 0) {
      const backwards = [...this.edits].sort((a, b) => b.start - a.start);
      const command = backwards.reduce(
        (it, { start, end, text }) => it.slice(0, start) + text + it.slice(end),
        this.script,
      );
      input = { ...input, command };
    }
    for (const [field, value] of this.settings) input = withValueAt(input, keysOf(field), value) as Json;
    return input === this.original || JSON.stringify(input) === JSON.stringify(this.original) ? undefined : input;
  }
}
