- id: node-util-is-array
  language: javascript
  reason: "Node.js deprecates `util.isArray` (DEP0044)."
  imports: const util = require('util');
  before: util.isArray
  after: Array.isArray
  words: [isArray]
  examples:
    - before: "const util = require('node:util');\nif (util.isArray(rows)) show(util.inspect(rows));\n"
      after: "const util = require('node:util');\nif (Array.isArray(rows)) show(util.inspect(rows));\n"
  counter_examples:
    - "const util = require('./util');\nutil.isArray(rows);\n"
