// Prints the syntax errors that TypeScript finds in the files named as arguments.
const ts = require('typescript')

const options = { allowJs: true, noLib: true, noResolve: true, types: [], target: ts.ScriptTarget.Latest }
for (const { file, start, messageText } of ts.createProgram(process.argv.slice(2), options).getSyntacticDiagnostics()) {
  const line = file.getLineAndCharacterOfPosition(start).line + 1
  console.log(`${file.fileName}:${line}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`)
}
