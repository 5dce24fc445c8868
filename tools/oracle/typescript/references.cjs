// Prints one JSON line for each function of a TypeScript or JavaScript project:
// the project's definitions that the compiler binds the names in its body to.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const root = fs.realpathSync(process.argv[2]);
const testPath = /(^|\/)(tests?|__tests__|__mocks__|e2e|cypress)\/|\.(test|spec|test-d|cy)\.[cm]?[jt]sx?$/;

function compilerOptions() {
  const options = {
    strict: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    jsx: ts.JsxEmit.Preserve,
    allowImportingTsExtensions: true,
  };
  const config = path.join(root, "tsconfig.json");
  const manifest = path.join(root, "package.json");
  if (fs.existsSync(config)) {
    Object.assign(options, ts.parseJsonConfigFileContent(ts.readConfigFile(config, ts.sys.readFile).config, ts.sys, root).options);
  } else if (fs.existsSync(manifest)) {
    // A package that imports itself by name means its sources, as it is not built.
    const { name } = JSON.parse(fs.readFileSync(manifest, "utf8"));
    options.paths = { [name]: [path.join(root, "src")], [`${name}/*`]: [path.join(root, "src/*")] };
  }
  return { ...options, allowJs: true, checkJs: true, noEmit: true, types: [] };
}

const extensions = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
const files = ts.sys.readDirectory(root, extensions, ["**/node_modules"]).sort();
const inProject = new Set(files);
const options = compilerOptions();
const host = ts.createCompilerHost(options);
// The compiler takes the names in `const { a } = require("x").y` from the wrong
// object. Parentheses, which move no line, make it a plain destructuring.
host.readFile = (name) => ts.sys.readFile(name)?.replace(/\} = (require\("[^"]*"\))\./g, "} = ($1).");
const program = ts.createProgram(files, options, host);
const checker = program.getTypeChecker();

function place(node, name) {
  const file = node.getSourceFile();
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  name ??= ts.isComputedPropertyName(node) ? node.getText() : node.text;
  return { path: path.relative(root, file.fileName), line, name };
}

const isFunctionValue = (node) => ts.isArrowFunction(node) || ts.isFunctionExpression(node);
const isTransparent = (node) =>
  ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node) || ts.isNonNullExpression(node);
const isAssignment = (node) => ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
const isModuleExports = (node) => isAssignment(node) && node.left.getText() === "module.exports";

function unwrap(node) {
  while (isTransparent(node)) node = node.expression;
  return node;
}

// These methods compute data from a callback, so they wrap no function.
const dataMethods = new Set(
  [
    "map flatMap filter reduce reduceRight find findLast findIndex some every",
    "sort toSorted from then catch finally replace replaceAll forEach",
  ].flatMap((names) => names.split(" ")),
);

// Returns the function that an initialiser is, or passes to a wrapper.
function functionIn(value) {
  const node = unwrap(value);
  if (isFunctionValue(node)) return node;
  if (!ts.isCallExpression(node)) return undefined;
  if (ts.isPropertyAccessExpression(node.expression) && dataMethods.has(node.expression.name.text)) return undefined;
  const args = node.arguments.map(unwrap);
  return args.find(ts.isFunctionExpression) ?? args.findLast(ts.isArrowFunction) ?? (args.length === 1 ? functionIn(args[0]) : undefined);
}

// Returns the place of the function that a node defines, and its body.
function callable(node) {
  if (ts.isConstructorDeclaration(node)) {
    const keyword = node.getChildren().find((child) => child.kind === ts.SyntaxKind.ConstructorKeyword);
    return node.body && [place(keyword ?? node, "constructor"), node.body];
  }
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isAccessor(node)) {
    return node.body && [placeOf(node), node.body];
  }
  let value;
  if (ts.isVariableDeclaration(node) && ts.isIdentifier(node.name)) value = node.initializer;
  else if (ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) value = node.initializer;
  else if (ts.isExportAssignment(node)) value = node.expression;
  else if (isAssignment(node) && ts.isPropertyAccessExpression(node.left)) value = node.right;
  const defined = value && functionIn(value);
  return defined && [placeOf(node), defined.body];
}

// An anonymous export is named after the way in which it is exported.
function placeOf(declaration) {
  if (ts.isExportAssignment(declaration) || isModuleExports(declaration)) {
    const value = unwrap(declaration.expression ?? declaration.right);
    if ((ts.isFunctionExpression(value) || ts.isClassExpression(value)) && value.name) return place(value.name);
    return place(declaration, ts.isExportAssignment(declaration) && !declaration.isExportEquals ? "default" : "exports");
  }
  if (isAssignment(declaration)) declaration = declaration.left;
  if (ts.isPropertyAccessExpression(declaration)) return place(declaration.name);
  if (ts.isClassExpression(declaration) || isFunctionValue(declaration)) {
    const holder = ts.findAncestor(declaration.parent, (node) => !isTransparent(node));
    return ts.isCallExpression(holder) ? undefined : placeOf(holder);
  }
  const name = ts.getNameOfDeclaration(declaration);
  if (name) return place(name);
  return ts.isFunctionDeclaration(declaration) || ts.isClassDeclaration(declaration) ? place(declaration, "default") : undefined;
}

function isLocal(declaration) {
  if (ts.isParameter(declaration)) {
    return !ts.isParameterPropertyDeclaration(declaration, declaration.parent) || isLocal(declaration.parent);
  }
  const target = isAssignment(declaration) ? declaration.left : declaration;
  if (ts.isAccessExpression(target) && target.expression.kind === ts.SyntaxKind.ThisKeyword) {
    return isLocal(ts.getThisContainer(target, false, false));
  }
  for (let node = declaration; node.parent; node = node.parent) {
    // A typedef belongs to the scope around the node that its comment precedes.
    if (ts.isJSDocTypedefTag(node) || ts.isJSDocCallbackTag(node)) node = node.parent.parent;
    const { parent } = node;
    if (parent && [ts.isFunctionLike, ts.isBlock, ts.isJSDocParameterTag, ts.isJSDocReturnTag].some((is) => is(parent))) return true;
  }
  return false;
}

// Follows imports and re-exports, with their CommonJS and JSDoc spellings.
function original(symbol) {
  for (const seen = new Set(); symbol && !seen.has(symbol); ) {
    seen.add(symbol);
    const [declaration] = symbol.declarations ?? [];
    if (symbol.flags & ts.SymbolFlags.Alias) {
      symbol = checker.getAliasedSymbol(symbol);
    } else if (!declaration) {
      break;
    } else if (ts.isShorthandPropertyAssignment(declaration) && isModuleExports(declaration.parent.parent)) {
      symbol = checker.getShorthandAssignmentValueSymbol(declaration);
    } else if (ts.isBindingElement(declaration) && declaration.parent.parent.initializer?.getText().startsWith("(require(")) {
      symbol = symbolAt(declaration.propertyName ?? declaration.name);
    } else if (
      ts.isJSDocTypedefTag(declaration) && declaration.typeExpression?.type && ts.isImportTypeNode(declaration.typeExpression.type)
    ) {
      const imported = declaration.typeExpression.type;
      if (imported.typeArguments || imported.isTypeOf) break;
      symbol = imported.qualifier ? checker.getSymbolAtLocation(imported.qualifier) : checker.getTypeFromTypeNode(imported).symbol;
    }
  }
  return symbol;
}

const isTypeOnly = (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isJSDocTypedefTag(node);
const isModuleObject = (node) => isModuleExports(node) && ts.isObjectLiteralExpression(unwrap(node.right));
const notDefinitions = [
  ts.isSourceFile, isModuleObject, ts.isModuleDeclaration, ts.isTypeParameterDeclaration, ts.isIndexSignatureDeclaration, ts.isIdentifier,
];

// A property of a union stands for the property of each alternative. Any other
// symbol is one definition, however many declarations it has.
function definitions(found, asType) {
  const symbol = original(found);
  if (!symbol) return [];
  const roots = checker.getRootSymbols(symbol);
  if (roots.length > 1 || roots[0] !== symbol) return roots.flatMap((one) => (one === symbol ? [] : definitions(one, asType)));
  // A standard type stays standard when the project adds a member to it.
  if (!symbol.declarations?.every((node) => inProject.has(node.getSourceFile().fileName))) return [];
  const declarations = symbol.declarations.filter((node) => !notDefinitions.some((is) => is(node)) && !isLocal(node));
  const meant = declarations.filter((node) => isTypeOnly(node) === asType);
  const choices = meant.length > 0 ? meant : declarations;
  const chosen = choices.find((node) => node.body) ?? choices.find((node) => !isAssignment(node)) ?? choices[0];
  const where = chosen && placeOf(chosen);
  return where ? [where] : [];
}

function isNamespaceQualifier(node) {
  let name = node;
  if (ts.isQualifiedName(name.parent) && name.parent.right === name) name = name.parent;
  if (!ts.isQualifiedName(name.parent) || name.parent.left !== name) return false;
  return !ts.isTypeQueryNode(ts.findAncestor(name, (ancestor) => !ts.isEntityName(ancestor)));
}

function symbolAt(node) {
  const { parent } = node;
  if (node.kind === ts.SyntaxKind.SuperKeyword) {
    return checker.getSymbolAtLocation(ts.getClassExtendsHeritageElement(ts.getContainingClass(node)).expression);
  }
  const isKey = ts.isObjectLiteralElement(parent) && parent.name === node;
  if (isKey && isAssignment(parent.parent.parent) && parent.parent.parent.left === parent.parent) {
    return checker.getPropertySymbolOfDestructuringAssignment(node);
  }
  if (ts.isShorthandPropertyAssignment(parent) && parent.name === node) return checker.getShorthandAssignmentValueSymbol(parent);
  const isDestructured = ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) && !parent.dotDotDotToken;
  if (isDestructured && (parent.propertyName ?? parent.name) === node) {
    return checker.getPropertyOfType(checker.getNonNullableType(checker.getTypeAtLocation(parent.parent)), node.text);
  }
  return isNamespaceQualifier(node) ? undefined : checker.getSymbolAtLocation(node);
}

function uses(body) {
  const found = new Map();
  const visit = (node) => {
    const isSuperCall = node.kind === ts.SyntaxKind.SuperKeyword && ts.isCallExpression(node.parent);
    if (ts.isMemberName(node) || isSuperCall || (ts.isStringLiteralLike(node) && ts.isElementAccessExpression(node.parent))) {
      const asType = ts.isPartOfTypeNode(node);
      const symbol = symbolAt(node);
      // A parameter property is two symbols, and the parameter is a local.
      const isParameter = symbol?.flags & ts.SymbolFlags.Variable && symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration);
      for (const where of isParameter ? [] : definitions(symbol, asType)) found.set(JSON.stringify(where), where);
    }
    if (node.flags & ts.NodeFlags.JavaScriptFile) {
      for (const tag of (node.jsDoc ?? []).flatMap((comment) => comment.tags ?? [])) {
        if (tag.typeExpression) visit(tag.typeExpression);
      }
    }
    ts.forEachChild(node, visit);
  };
  visit(body);
  return [...found.values()];
}

function report(node) {
  const [where, body] = callable(node) ?? [];
  if (where) {
    console.log(JSON.stringify({ ...where, uses: uses(body) }));
  } else if (!ts.isFunctionLike(node) && !ts.isBlock(node)) {
    ts.forEachChild(node, report);
  }
}

for (const name of files) {
  if (!testPath.test(path.relative(root, name))) report(program.getSourceFile(name));
}
