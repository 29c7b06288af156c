import { isSecret } from './secret-names.ts';

/** A long run of letters and digits. The parts of a path are taken one by one. */
const looksRandom = (value: string): boolean =>
  (value.match(value.startsWith('/') ? /[A-Za-z\d]{32,}/g : /[\w+/=-]{16,}/g) ?? []).some(
    (run) => /\d/.test(run) && /[A-Za-z]/.test(run),
  );

/** Whether an inherited value has to stay unknown. It errs towards yes, since a shown secret cannot be taken back. */
export const mayBeSecret = (name: string, value: string): boolean => isSecret(name, value) || looksRandom(value);
