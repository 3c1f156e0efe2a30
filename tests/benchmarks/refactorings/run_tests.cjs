// Runs the test files named as arguments in one process, which is far quicker than one for each.
const fs = require('node:fs')
const Module = require('node:module')
const { resolve } = require('node:path')

if (process.argv.some(path => path.endsWith('.ts'))) {
  const { describe, it } = require('node:test')
  Object.assign(globalThis, { describe, it }) // in place of Mocha's
  require.extensions['.ts'] = (module, path) => {
    const options = { loader: 'ts', format: 'cjs', target: 'es2020' }
    const source = fs.readFileSync(path, 'utf8')
    module._compile(require('esbuild').transformSync(source, options).code, path)
  }
  const resolveFilename = Module._resolveFilename
  Module._resolveFilename = (name, importer, ...rest) => {
    const isOwn = name.startsWith('.') && importer.filename.endsWith('.ts')
    return resolveFilename(isOwn ? name.replace(/\.js$/, '') : name, importer, ...rest)
  }
}

for (const path of process.argv.slice(2)) {
  try {
    require(resolve(path))
  } catch (error) {
    console.log(`not ok 0 - ${path}: ${error.message}`)
  }
}
