// Runs a module with its arguments in Pyodide, on the checkout and the packages that wasm.sh has unpacked.
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL(`${process.env.PYODIDE_FOLDER}/pyodide.mjs`));
const pyodide = await loadPyodide({ env: { CSPLAB_PORTABLE: "1" } });
pyodide.mountNodeFS("/csplab", process.cwd());
pyodide.FS.chdir("/csplab");
pyodide.globals.set("arguments", pyodide.toPy(process.argv.slice(2)));
try {
  process.exitCode = pyodide.runPython(`
    import runpy, sys
    sys.path += ["/csplab/target/wasm/packages", "/csplab/benches"]
    sys.argv, status = arguments, 0
    try:
        runpy.run_module(arguments[0], run_name="__main__")
    except SystemExit as stop:
        status = stop.code or 0
    int(status)
  `);
} catch (error) {
  console.error(error.stack); // Node itself would quote all of Pyodide's one-line source.
  process.exitCode = 1;
}
