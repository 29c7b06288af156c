/** A fault of the user's files or folders, with a message that names the cause. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly help?: string,
  ) {
    super(message);
  }
}
