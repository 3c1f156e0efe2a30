// Prints the facts (see facts.py) of the JavaScript and TypeScript files named as arguments.
const fs = require('node:fs')
const { posix } = require('node:path')
const ts = require('typescript')

const paths = process.argv.slice(2)

function resolved (importer, specifier) {
  if (!specifier.startsWith('.')) return undefined
  const stem = posix.join(posix.dirname(importer), specifier).replace(/\.js$/, '')
  const endings = ['.js', '.ts', '/index.js', '/index.ts']
  return endings.map(ending => posix.normalize(stem + ending)).find(each => paths.includes(each))
}

const isAsync = node => Boolean(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Async)
const isRequire = node => node && ts.isCallExpression(node) && node.expression.getText() === 'require'
const functionAround = node => ts.findAncestor(node.parent, ts.isFunctionLike)

function asyncAt (node) {
  if (!node.body || node.asteriskToken || node.type || isAsync(node)) return null
  if (ts.isMethodDeclaration(node)) return node.name.getStart()
  if (ts.isArrowFunction(node)) return node.getStart()
  return node.getChildren().find(each => each.kind === ts.SyntaxKind.FunctionKeyword)?.getStart() ?? null
}

// What `node` defines, as its kind and the function that it stands for.
function defined (node) {
  const { parent } = node
  if (ts.isClassDeclaration(parent)) return ['class']
  if (ts.isFunctionDeclaration(parent) && ts.isSourceFile(parent.parent)) return ['function', parent]
  if (ts.isMethodDeclaration(parent) || ts.isMethodSignature(parent)) return ['method', parent]
  if (ts.isPropertyAccessExpression(parent) && parent.expression.getText().endsWith('.prototype')) {
    const { left, right } = parent.parent
    if (left === parent && ts.isFunctionExpression(right)) return ['method', right]
  }
  if (ts.isVariableDeclaration(parent) && ts.isSourceFile(parent.parent.parent.parent)) {
    const value = parent.initializer
    if (value && !isRequire(value)) return ts.isFunctionLike(value) ? ['function', value] : ['constant']
  }
  return []
}

function roleOf (node) {
  const { parent } = node
  if (ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent)) return 'import'
  if (parent.propertyName === node) return 'member'
  if (parent.name !== node) return 'use'
  if (ts.isPropertyAccessExpression(parent)) return 'member'
  if (ts.isPropertyAssignment(parent) || ts.isPropertySignature(parent)) return 'key'
  if (ts.isShorthandPropertyAssignment(parent)) return 'shorthand'
  if (ts.isBindingElement(parent) && isRequire(parent.parent.parent.initializer)) return 'import'
  return ts.isFunctionExpression(parent) ? 'use' : 'binding'
}

function noteName (node, facts) {
  const [kind, callable] = node.parent.name === node ? defined(node) : []
  const [name, start] = [node.text, node.getStart()]
  if (!kind) return facts.mentions.push({ name, start, role: roleOf(node) })
  const definition = { kind, name, start, end: (callable ?? node.parent).end }
  if (callable) {
    const last = callable.parameters.at(-1)
    const isPlain = last && !(last.initializer || last.dotDotDotToken || last.questionToken)
    definition.parameters_end = isPlain ? last.end : null
    definition.async_at = asyncAt(callable)
  }
  facts.definitions.push(definition)
}

function callOf (node) {
  const around = functionAround(node)
  const isCallback = around && ts.isCallExpression(around.parent)
  const callerName = around && (ts.getNameOfDeclaration(around)?.text ?? '')
  return {
    name: (node.expression.name ?? node.expression).text ?? '',
    start: node.getStart(),
    end: node.end,
    arguments_end: node.arguments.at(-1)?.end ?? node.end - 1,
    has_arguments: node.arguments.length > 0,
    is_operand: node.parent.expression === node && ts.isLeftHandSideExpression(node.parent),
    caller: around
      ? { name: isCallback ? '' : callerName, async_at: asyncAt(around), is_async: isAsync(around) }
      : null
  }
}

function descendants (node, found = []) {
  found.push(node)
  ts.forEachChild(node, child => { descendants(child, found) })
  return found
}

function isBoundToItsPlace (node) {
  const { SyntaxKind } = ts
  return ts.isFunctionLike(node) || ts.isAwaitExpression(node) || ts.isYieldExpression(node) ||
    ts.isAssignmentExpression(node) || ts.isShorthandPropertyAssignment(node) ||
    node.kind === SyntaxKind.SuperKeyword ||
    [SyntaxKind.PlusPlusToken, SyntaxKind.MinusMinusToken].includes(node.operator)
}

function factsOf (path) {
  // Latin-1 makes each byte a character, so that offsets count bytes.
  const file = ts.createSourceFile(path, fs.readFileSync(path, 'latin1'), ts.ScriptTarget.Latest, true)
  const facts = { mentions: [], definitions: [], calls: [], imports: [], expressions: [], helpers_at: file.end }
  const nodes = descendants(file)
  const locals = new Set(nodes
    .filter(node => ts.isIdentifier(node) && roleOf(node) === 'binding' && functionAround(node))
    .map(node => node.text))
  const isVariable = node => node.kind === ts.SyntaxKind.ThisKeyword ||
    (ts.isIdentifier(node) && roleOf(node) === 'use' && locals.has(node.text))
  for (const node of nodes) {
    if (ts.isIdentifier(node)) noteName(node, facts)
    if (ts.isCallExpression(node)) facts.calls.push(callOf(node))
    if (ts.isStringLiteral(node)) {
      const start = node.getStart() + 1
      const isSpecifier = node.parent.moduleSpecifier === node || isRequire(node.parent)
      const target = isSpecifier && resolved(path, node.text)
      if (target) facts.imports.push({ target, start, end: node.end - 1 })
      else if (!isSpecifier && /^\w+$/.test(node.text)) {
        facts.mentions.push({ name: node.text, start, role: 'string' })
      }
    }
    if ((ts.isCallExpression(node) || ts.isBinaryExpression(node)) && functionAround(node)) {
      const inner = descendants(node)
      if (inner.some(isBoundToItsPlace)) continue
      const variables = inner.filter(isVariable).map(each => [each.getStart(), each.end])
      facts.expressions.push({ start: node.getStart(), end: node.end, variables })
    }
  }
  return facts
}

console.log(JSON.stringify(Object.fromEntries(paths.map(path => [path, factsOf(path)]))))
