// Runs pytest in Pyodide, on the checkout and the packages that wasm.sh has unpacked.
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL(`${process.env.PYODIDE_FOLDER}/pyodide.mjs`));
const pyodide = await loadPyodide({ env: { CSPLAB_PORTABLE: "1" } });
pyodide.mountNodeFS("/csplab", process.cwd());
pyodide.FS.chdir("/csplab");
// Pyodide cannot duplicate its streams' file descriptors.
const options = ["--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider"];
pyodide.globals.set("arguments", pyodide.toPy([...options, ...process.argv.slice(2)]));
try {
  process.exitCode = pyodide.runPython(`
    import sys
    sys.path.append("/csplab/target/wasm/packages")
    import pytest
    int(pytest.main(arguments))
  `);
} catch (error) {
  console.error(error.stack); // Node itself would quote all of Pyodide's one-line source.
  process.exitCode = 1;
}
