// Judges import lines. It reads a JSON list of {file, text, home}, and prints a list that has, for each,
// "" if the line resolves and binds a definition of the file `home`, and otherwise the complaint.
//
// The project needn't be installed or built: the packages of its workspace are linked as its package manager
// would link them, a package's sources stand for its missing output, and for its published version if that is a dependency.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const ts = require("typescript");

const root = fs.realpathSync(process.argv[2]);
const lines = JSON.parse(fs.readFileSync(0, "utf8"));

const readJSON = (name) => (fs.existsSync(name) ? (ts.readConfigFile(name, ts.sys.readFile).config ?? {}) : undefined);
const above = (folder) => (folder.length <= root.length ? [root] : [folder, ...above(path.dirname(folder))]);
const dependencies = (m) => ({ ...m.peerDependencies, ...m.optionalDependencies, ...m.devDependencies, ...m.dependencies });

const manifests = new Map(
  ts.sys.readDirectory(root, [".json"], ["**/node_modules"], ["**/package.json"]).map((name) => [path.dirname(name), readJSON(name)]),
);

// Each link is a folder in some node_modules, and the package that it leads to.
const links = new Map();
for (const [folder, manifest] of manifests) {
  const link = (name, target) => target && links.set(path.join(folder, "node_modules", name), target);
  const patterns = (manifest.workspaces?.packages ?? manifest.workspaces ?? []).map((pattern) => `${pattern}/package.json`);
  for (const member of patterns.length ? ts.sys.readDirectory(folder, [".json"], ["**/node_modules"], patterns) : []) {
    link(readJSON(member).name ?? "", path.dirname(member));
  }
  for (const [name, version] of Object.entries(dependencies(manifest))) {
    const [, place] = version.match(/^(?:file:|link:|portal:|workspace:(?=\.))(.*)/) ?? [];
    const [, alias = name] = version.match(/^workspace:(.+)@/) ?? [];
    // Templates and fixtures that share a package's name lie deeper than it does.
    const named = [...manifests.keys()].filter((other) => manifests.get(other).name === alias).sort((a, b) => a.length - b.length);
    link(name, place ? path.resolve(folder, place) : named[0]);
  }
}

function real(name) {
  const [, link, rest = ""] = name.match(/^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)(\/.*)?$/) ?? [];
  if (!links.has(link)) return name;
  const [output = ""] = rest.match(/^\/(dist|build|lib)(?=\/|$)/) ?? [];
  const home = links.get(link);
  return fs.existsSync(home + output) ? home + rest : `${home}/src${rest.slice(output.length)}`;
}

function readFile(name) {
  const text = ts.sys.readFile(real(name));
  // A type from a package that isn't installed would hide what module.exports holds.
  if (path.basename(name) !== "package.json") return text?.replace(/@type .*?(?=\s*\*\/\s*module\.exports =)/, "");
  const home = real(path.dirname(name));
  return text?.replace(/"(?:\.\/)?(dist|build|lib)\/(?:esm\/|cjs\/|types\/)?([^"]*?)(?:\.d)?\.[cm]?[jt]s"/g, (whole, output, stem) => {
    // A bundle is named after its package, and is made from the index.
    const hasSource = stem.includes("*") || ["ts", "tsx", "js"].some((extension) => fs.existsSync(`${home}/src/${stem}.${extension}`));
    return fs.existsSync(`${home}/${output}`) ? whole : `"./src/${hasSource ? stem : "index"}.js"`;
  });
}

const system = {
  ...ts.sys,
  readFile,
  realpath: real,
  fileExists: (name) => ts.sys.fileExists(real(name)),
  directoryExists: (name) => /node_modules(\/@[^/]+)?\/?$/.test(name) || ts.sys.directoryExists(real(name)),
  onUnRecoverableConfigFileDiagnostic() {},
};

const projects = new Map();
function project(config) {
  if (!projects.has(config)) projects.set(config, ts.getParsedCommandLineOfConfigFile(config, {}, system));
  return projects.get(config);
}

const bundlers = /^(vite|webpack|next|nuxt|react-scripts|parcel|esbuild|rollup|expo|@vue\/cli-service)$/;
const isJavaScript = (file) => /\.[cm]?jsx?$/.test(file);

// The options are those of the nearest configuration, or of the one among its references that has files in the folder.
// JavaScript that no bundler reads follows Node's rules.
function optionsFor(file) {
  const folders = above(path.dirname(file));
  const manifest = manifests.get(folders.find((folder) => manifests.has(folder))) ?? {};
  if (isJavaScript(file) && !Object.keys(dependencies(manifest)).some((name) => bundlers.test(name))) {
    return { module: ts.ModuleKind.NodeNext };
  }
  const config = folders.flatMap((folder) => [`${folder}/tsconfig.json`, `${folder}/jsconfig.json`]).find(fs.existsSync);
  const nearest = config && project(config);
  const all = [nearest, ...(nearest?.projectReferences ?? []).map((r) => project(ts.resolveProjectReferencePath(r)))].filter(Boolean);
  const beside = folders.find(fs.existsSync);
  const { options } = all.find((p) => p.fileNames.some((name) => path.dirname(name) === beside)) ?? nearest ?? {};
  // A published package comes without its configuration.
  if (!options) return { module: ts.ModuleKind.Preserve, allowImportingTsExtensions: true };
  // A base that isn't installed may be what sets the kind of module.
  return options.module || options.moduleResolution ? options : { ...options, module: ts.ModuleKind.Preserve };
}

const verdicts = lines.map(() => "");
const sources = new Map();

// judge compiles each line as a file of its own, beside the one that it was offered to.
function judge(options, numbers) {
  const probeOf = (i) => path.join(root, lines[i].file.replace(/[^/]*?(\.\w+)$/, `probe${i}$1`));
  // A comment alone would make a script, whose names clash with those of the other probes.
  const asModule = (text) => (text.startsWith("/**") ? `${text}\nexport {};\n` : `${text}\n`);
  const probes = new Map(numbers.map((i) => [probeOf(i), asModule(lines[i].text)]));
  options = { ...options, allowJs: true, checkJs: true, noLib: true, noEmit: true, types: [], jsx: ts.JsxEmit.Preserve };
  Object.assign(options, { composite: false, noUnusedLocals: false, noImplicitAny: false, maxNodeModuleJsDepth: 9 });
  const host = { ...ts.createCompilerHost(options), ...system, useCaseSensitiveFileNames: () => true };
  host.getSourceFile = (name, format) => {
    const text = probes.get(name) ?? readFile(name);
    const key = `${name} ${format.impliedNodeFormat}`;
    if (text !== undefined && !sources.has(key)) sources.set(key, ts.createSourceFile(name, text, format, true));
    return sources.get(key);
  };
  const program = ts.createProgram([...probes.keys()], options, host);
  const checker = program.getTypeChecker();
  for (const i of numbers) {
    const probe = program.getSourceFile(probeOf(i));
    // A complaint with no file is about the standard library, which is left out.
    const fault = [...program.getSyntacticDiagnostics(probe), ...program.getSemanticDiagnostics(probe)].find((d) => d.file);
    if (fault?.code === noSuchExport && isPropertyOfModule(checker, probe)) continue;
    verdicts[i] = fault ? ts.flattenDiagnosticMessageText(fault.messageText, " ") : misses(checker, probe, lines[i]);
  }
  sources.clear();
}

const noSuchExport = 2305;

// The compiler takes `const { a } = require("b")` for an import, and overlooks the methods of `module.exports = { a() {} }`.
function isPropertyOfModule(checker, probe) {
  const { name, initializer } = probe.statements[0].declarationList?.declarations[0] ?? {};
  const [element] = name?.elements ?? [];
  return element && checker.getTypeAtLocation(initializer).getProperty((element.propertyName ?? element.name).text);
}

function misses(checker, probe, { file, text, home }) {
  const [, required] = text.match(/require\(["'](\.[^"']*)/) ?? [];
  try {
    if (required) createRequire(path.join(root, file)).resolve(required);
  } catch (error) {
    return `Node: ${error.code}`;
  }
  const [local] = probe.locals.values();
  if (!local) return "the line binds nothing";
  const symbol = local.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(local) : local;
  // The member of a CommonJS module may be declared by `exports.a = a` in another file than its value.
  const declarations = [...(symbol.declarations ?? []), ...(checker.getTypeOfSymbol(symbol).symbol?.declarations ?? [])];
  const stem = (name) => name.replace(/(\.d)?\.\w+$/, "");
  const homes = declarations.map((declaration) => path.relative(root, declaration.getSourceFile().fileName));
  return homes.some((name) => stem(name) === stem(home)) ? "" : `the line binds something in [${homes}]`;
}

const groups = new Map();
const keys = new Map();
lines.forEach(({ file }, i) => {
  if (!keys.has(file)) keys.set(file, JSON.stringify(optionsFor(path.join(root, file))));
  groups.set(keys.get(file), [...(groups.get(keys.get(file)) ?? []), i]);
});
for (const [options, numbers] of groups) judge(JSON.parse(options), numbers);
console.log(JSON.stringify(verdicts));
