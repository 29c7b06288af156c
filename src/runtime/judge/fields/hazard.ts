import type { Hazard } from '../../../model/hazards.ts';
import type { Item } from '../../../model/item.ts';
import type { Invocation } from '../../commands/invocation.ts';
import type { Scope } from '../scope.ts';

const found = new WeakMap<Item, Hazard[]>();

export function hazardsOf({ item }: Scope): Hazard[] {
  if (item.kind !== 'command') return [];
  const hazards = found.get(item) ?? (item as Invocation).tests.hazards();
  found.set(item, hazards);
  return hazards;
}
