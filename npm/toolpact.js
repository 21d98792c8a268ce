#!/usr/bin/env node
// Runs the binary of the package for this platform, which npm installs as an optional dependency.
"use strict";
const { spawn } = require("node:child_process");
const { optionalDependencies, version } = require("./package.json");

function fail(message) {
  console.error(`toolpact: ${message}`);
  process.exit(2);
}

function findBinary() {
  const name = `toolpact-${process.platform}-${process.arch}`;
  if (!(name in optionalDependencies)) {
    fail(`there is no binary for ${process.platform} on ${process.arch}; build one with Go`);
  }
  try {
    return require.resolve(`${name}/toolpact${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(`${name}@${version} is not installed; install again without --omit=optional, or add it yourself`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(error.message));

// toolpact saves runs and stops what it started on a signal, so this process must pass it on, and outlast it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => {
    // A terminal sends its interrupt to both.
    if (signal !== "SIGINT" || !process.stdin.isTTY) child.kill(signal);
  });
}

child.on("exit", (status, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = status ?? 2;
});
