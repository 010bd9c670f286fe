// usage: node stage-package.js FOLDER VERSION
// Fills FOLDER with what goes into the npm tarball.

import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

const [folder, version] = process.argv.slice(2);

await rm(folder, { recursive: true, force: true });
await cp("packaging/npm", folder, { recursive: true });
await cp("dist", join(folder, "site"), { recursive: true });
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) await cp(licence, join(folder, licence));

const manifest = join(folder, "package.json");
const { name, ...rest } = JSON.parse(await readFile(manifest, "utf8"));
await writeFile(manifest, `${JSON.stringify({ name, version, ...rest }, null, 2)}\n`);
