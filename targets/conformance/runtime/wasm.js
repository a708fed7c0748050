// Runs the conformance program in node: node wasm.js PROGRAM
const bytes = require("fs").readFileSync(process.argv[2]);
const put = (text, size) => process.stdout.write(new Uint8Array(program.memory.buffer, text, size).slice());
const program = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { put } }).exports;
process.exitCode = program.run();
