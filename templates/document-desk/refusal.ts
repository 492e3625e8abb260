/** A request that the desk turns down, with the HTTP status for it. The page shows the message. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}
