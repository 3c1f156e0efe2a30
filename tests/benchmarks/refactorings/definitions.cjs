// Prints where TypeScript's language service finds the definition of each name in `places.json`.
const fs = require('node:fs')
const { relative, resolve } = require('node:path')
const ts = require('typescript')

const places = JSON.parse(fs.readFileSync('places.json', 'utf8'))
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => ({ allowJs: true, target: ts.ScriptTarget.ES2020, module: ts.ModuleKind.CommonJS }),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getScriptFileNames: () => [...new Set(places.map(([path]) => resolve(path)))],
  getScriptVersion: () => '1',
  // Latin-1 makes each byte a character, so that offsets count bytes.
  getScriptSnapshot: path => fs.existsSync(path) ? ts.ScriptSnapshot.fromString(fs.readFileSync(path, 'latin1')) : undefined
})

for (const [path, start] of places) {
  for (const { fileName, textSpan } of service.getDefinitionAtPosition(resolve(path), start) ?? []) {
    console.log(`${path}:${start} ${relative('.', fileName)}:${textSpan.start}`)
  }
}
