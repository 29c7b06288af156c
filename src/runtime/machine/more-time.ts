import { type Facts, Pending } from './facts.ts';

/** A step cannot change its own time limit. It ends with this, and is taken again with the longer one. */
export class MoreTime extends Pending {}

const asked = new WeakSet<Facts>();

export function askForMoreTime(facts: Facts): void {
  if (asked.has(facts)) return;
  asked.add(facts);
  throw new MoreTime(0, async () => {});
}
