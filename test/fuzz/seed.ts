/** fast-check's settings: quick and repeatable, unless `npm run fuzz` asks for a long run with a new seed. */
export const seeded = (runs) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Math.max(Number(process.env.FUZZ_RUNS ?? 0), runs),
});
