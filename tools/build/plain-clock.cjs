// What piscina uses of node:perf_hooks with its timings off. The whole module would be loaded on each thread.
module.exports = { performance: { now: () => process.uptime() * 1000 } };
