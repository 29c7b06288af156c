import type { Rule, RunningHost } from '../model/policy.ts';
import { copilot } from './copilot/abilities.ts';
import { cursor } from './cursor/abilities.ts';
import type { Abilities } from './host.ts';
import { type Note, notesOn } from './support.ts';

/** These load Claude Code's settings, and so start its guard. */
export const GUESTS: Abilities[] = [copilot, cursor];

export interface GuestNote extends Note {
  host: RunningHost;
  rule: string;
  place: string;
}

/** Where a guest does not enforce a rule as it is written. */
export const guestNotes = (rules: { rule: Rule; place: string }[]): GuestNote[] =>
  GUESTS.flatMap((guest) =>
    rules.flatMap(({ rule, place }) =>
      notesOn(guest, rule).map((note) => ({ host: guest.name, rule: rule.name, place, ...note })),
    ),
  );
