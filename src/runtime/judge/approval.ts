import type { Item } from '../../model/item.ts';
import type { Places } from '../machine/places.ts';
import { isUncommitted } from '../scripts/committed.ts';

/** An approval is of what the person has committed, so it is withheld from a script that has changed since. */
export const runsUncommitted = (items: Item[], places: Places): boolean =>
  [...new Set(items.map(({ via }) => via?.script ?? via))].some(
    (via) => via !== undefined && isUncommitted(via, places),
  );
