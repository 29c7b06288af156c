import type { Binding, Choices } from './variables.ts';

/** Below this many optional words, each combination is tried. */
const FEWEST_GATHERED = 10;

const membersOf = (binding: Binding | undefined): string[] =>
  binding?.words.flatMap((word) => word.split(/(?:[\s,]|\\n)+/)).filter(Boolean) ?? [];

const sizeOf = (binding: Binding | undefined): number => binding?.words.join(' ').length ?? 0;

/**
 * A loop that gathers some of its files, as `grep -q x $f && found="$found $f"` does, doubles a variable's values at
 * each turn. The fullest value names all that the others do, so it stands for them, beside the emptiest. A value that
 * lacks an option is kept, since an option can excuse a command.
 */
export function withoutPartialLists(choices: Choices): Choices {
  if (choices.length < 3) return choices;
  const sizes = choices.map(sizeOf);
  const [least, most] = [sizes.reduce((a, b) => Math.min(a, b)), sizes.reduce((a, b) => Math.max(a, b))];
  const [emptiest, fullest] = [choices[sizes.indexOf(least)], choices[sizes.indexOf(most)]];
  const members = membersOf(fullest);
  if (members.length - membersOf(emptiest).length < FEWEST_GATHERED) return choices;
  const [all, options] = [new Set(members), members.filter((member) => member.startsWith('-'))];
  const isPart = (binding: Binding | undefined): boolean => {
    const own = membersOf(binding);
    const isWithin = own.every((member) => all.has(member)) && options.every((option) => own.includes(option));
    return isWithin && binding?.level === fullest?.level;
  };
  return choices.filter((binding) => binding === emptiest || binding === fullest || !isPart(binding));
}
