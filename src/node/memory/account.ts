import { userInfo } from 'node:os';

/** From the system's own record of accounts. A container may run under a number that has none. */
export function accountName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return undefined;
  }
}
