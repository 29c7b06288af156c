import type { Policy } from '../model/policy.ts';
import type { Engine } from './engine.ts';

export interface CommandAnswer {
  text: string;
  context?: string[];
  isTextDisplayOnly: true;
}

/** `text` is for the person alone. The model reads `context` with the next prompt. */
export const shownAnswer = (text: string, context?: string): CommandAnswer => ({
  text,
  isTextDisplayOnly: true,
  ...(context && { context: [context] }),
});

const OWN = [{ name: 'rules', description: "The rules in force, and this session's counts and denials" }];

export function commandsOf({ rules }: Policy): { name: string; description: string }[] {
  const names = new Set(rules.flatMap(({ slash }) => slash ?? []));
  return [...OWN, ...[...names].map((name) => ({ name, description: 'A command of your rules' }))];
}

export async function addCommands(engine: Engine, policy: Policy): Promise<void> {
  for (const command of commandsOf(policy)) {
    await engine.addCommand(command).catch(({ message }: Error) => {
      engine.tell(`hookrules could not add /${command.name}: ${message}`);
    });
  }
}
