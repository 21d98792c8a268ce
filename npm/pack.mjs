// Writes npm's tarballs: one for each binary, and a thin one that picks among them.
//
//   node npm/pack.mjs VERSION OUT GOOS-GOARCH=BINARY...
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const [described, out, ...binaries] = process.argv.slice(2);
const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const nodeNames = { windows: "win32", amd64: "x64" };

// A commit that has no tag is a prerelease of nothing.
const version = /^v?\d+\.\d+\.\d+/.test(described) ? described.replace(/^v/, "") : `0.0.0-g${described}`;

function pack(manifest, files) {
  const folder = mkdtempSync(join(tmpdir(), "toolpact-"));
  try {
    for (const file of [...files, inRepository("LICENSE")]) copyFileSync(file, join(folder, basename(file)));
    writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, version, license: "MIT" }, null, 2));
    execFileSync("npm", ["pack", "--silent", "--pack-destination", resolve(out)], { cwd: folder, stdio: "inherit" });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

mkdirSync(out, { recursive: true });
const optionalDependencies = {};
for (const binary of binaries) {
  const [, platform, path] = binary.match(/^([^=]+)=(.+)$/);
  const [os, cpu] = platform.split("-").map((name) => nodeNames[name] ?? name);
  const name = `toolpact-${os}-${cpu}`;
  optionalDependencies[name] = version;
  pack({ name, description: `The binary of toolpact for ${os} on ${cpu}.`, os: [os], cpu: [cpu], preferUnplugged: true }, [path]);
}
pack(
  {
    name: "toolpact",
    description: "A CI gate for the tools that a web page offers to AI agents.",
    bin: { toolpact: "toolpact.js" },
    engines: { node: ">=18" },
    optionalDependencies,
  },
  [inRepository("npm/toolpact.js"), inRepository("README.md")],
);
