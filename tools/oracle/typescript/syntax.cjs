// Reads a JSON list of paths, and prints the list of those in which the compiler's parser finds no fault.
"use strict";

const fs = require("node:fs");
const ts = require("typescript");

function parses(file) {
  const options = { allowJs: true, noLib: true, noResolve: true, types: [], jsx: ts.JsxEmit.Preserve, target: ts.ScriptTarget.ESNext };
  const program = ts.createProgram([file], options);
  return program.getSyntacticDiagnostics(program.getSourceFile(file)).length === 0;
}

console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).filter(parses)));
