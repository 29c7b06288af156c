import type { Hazard } from '../../model/hazards.ts';
import { matchesAny } from './command-pattern.ts';
import type { Invocation } from './invocation.ts';

/** The hazards that a program's entry gives this command. */
export function listedHazards(item: Invocation): Hazard[] {
  const { hazards = {} } = item.known;
  return (Object.keys(hazards) as Hazard[]).filter((hazard) => matchesAny(item, hazards[hazard]));
}
