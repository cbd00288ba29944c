// Runs `precompile.py` in Pyodide under Node, in the folder into which the build has unpacked all.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL("pyodide/pyodide.mjs"));
const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } }); // So that each build gives the same bytes.
python.mountNodeFS("/build", ".");
python.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf-8"));
