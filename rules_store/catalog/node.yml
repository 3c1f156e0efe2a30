- id: node-util-is-array
  language: javascript
  message: Node.js deprecates `util.isArray`, an alias of `Array.isArray` (DEP0044).
  imports: const util = require('util');
  before: util.isArray
  after: Array.isArray
  examples:
    - before: if (util.isArray(rows)) show(rows);
      after: if (Array.isArray(rows)) show(rows);
  counter_examples:
    - |
      const util = require('./util');
      if (util.isArray(rows)) show(rows);

- id: node-util-is-buffer
  language: javascript
  message: Node.js 23 removed `util.isBuffer`, an alias of `Buffer.isBuffer` (DEP0046).
  imports: const util = require('util');
  before: util.isBuffer
  after: Buffer.isBuffer
  examples:
    - before: if (util.isBuffer(body)) send(body);
      after: if (Buffer.isBuffer(body)) send(body);
  counter_examples:
    - |
      const util = require('./util');
      if (util.isBuffer(body)) send(body);

- id: node-util-is-date
  language: javascript
  message: >-
    Node.js 23 removed `util.isDate` (DEP0047). It was `util.types.isDate`, which unlike `instanceof`
    also knows values from other contexts.
  imports: const util = require('util');
  before: util.isDate
  after: util.types.isDate
  examples:
    - before: if (util.isDate(value)) keep(value);
      after: if (util.types.isDate(value)) keep(value);
  counter_examples:
    - |
      const util = require('./util');
      if (util.isDate(value)) keep(value);

- id: node-util-is-regexp
  language: javascript
  message: >-
    Node.js 23 removed `util.isRegExp` (DEP0055). It was `util.types.isRegExp`, which unlike `instanceof`
    also knows values from other contexts.
  imports: const util = require('util');
  before: util.isRegExp
  after: util.types.isRegExp
  examples:
    - before: if (util.isRegExp(value)) keep(value);
      after: if (util.types.isRegExp(value)) keep(value);
  counter_examples:
    - |
      const util = require('./util');
      if (util.isRegExp(value)) keep(value);

- id: node-util-is-boolean
  language: javascript
  message: Node.js 23 removed `util.isBoolean`, which made this same comparison (DEP0045).
  imports: const util = require('util');
  before: util.isBoolean($VALUE)
  after: typeof $VALUE === 'boolean'
  examples:
    - before: if (util.isBoolean(value)) keep(value);
      after: if (typeof value === 'boolean') keep(value);
  counter_examples:
    - const kept = values.filter(util.isBoolean);
    - |
      const util = require('./util');
      util.isBoolean(value);

- id: node-util-is-function
  language: javascript
  message: Node.js 23 removed `util.isFunction`, which made this same comparison (DEP0049).
  imports: const util = require('util');
  before: util.isFunction($VALUE)
  after: typeof $VALUE === 'function'
  examples:
    - before: if (util.isFunction(value)) keep(value);
      after: if (typeof value === 'function') keep(value);
  counter_examples:
    - const kept = values.filter(util.isFunction);
    - |
      const util = require('./util');
      util.isFunction(value);

- id: node-util-is-null
  language: javascript
  message: Node.js 23 removed `util.isNull`, which made this same comparison (DEP0050).
  imports: const util = require('util');
  before: util.isNull($VALUE)
  after: $VALUE === null
  examples:
    - before: if (util.isNull(value)) keep(value);
      after: if (value === null) keep(value);
  counter_examples:
    - const kept = values.filter(util.isNull);
    - |
      const util = require('./util');
      util.isNull(value);

- id: node-util-is-null-or-undefined
  language: javascript
  message: Node.js 23 removed `util.isNullOrUndefined`, which made this same comparison (DEP0051).
  imports: const util = require('util');
  before: util.isNullOrUndefined($VALUE)
  after: $VALUE == null
  examples:
    - before: if (util.isNullOrUndefined(value)) keep(value);
      after: if (value == null) keep(value);
  counter_examples:
    - const kept = values.filter(util.isNullOrUndefined);
    - |
      const util = require('./util');
      util.isNullOrUndefined(value);

- id: node-util-is-number
  language: javascript
  message: Node.js 23 removed `util.isNumber`, which made this same comparison (DEP0052).
  imports: const util = require('util');
  before: util.isNumber($VALUE)
  after: typeof $VALUE === 'number'
  examples:
    - before: if (util.isNumber(value)) keep(value);
      after: if (typeof value === 'number') keep(value);
  counter_examples:
    - const kept = values.filter(util.isNumber);
    - |
      const util = require('./util');
      util.isNumber(value);

- id: node-util-is-string
  language: javascript
  message: Node.js 23 removed `util.isString`, which made this same comparison (DEP0056).
  imports: const util = require('util');
  before: util.isString($VALUE)
  after: typeof $VALUE === 'string'
  examples:
    - before: if (util.isString(value)) keep(value);
      after: if (typeof value === 'string') keep(value);
    - before: const odd = !util.isString(name || id);
      after: const odd = !(typeof (name || id) === 'string');
  counter_examples:
    - const kept = values.filter(util.isString);
    - |
      const util = require('./util');
      util.isString(value);

- id: node-util-is-symbol
  language: javascript
  message: Node.js 23 removed `util.isSymbol`, which made this same comparison (DEP0057).
  imports: const util = require('util');
  before: util.isSymbol($VALUE)
  after: typeof $VALUE === 'symbol'
  examples:
    - before: if (util.isSymbol(value)) keep(value);
      after: if (typeof value === 'symbol') keep(value);
  counter_examples:
    - const kept = values.filter(util.isSymbol);
    - |
      const util = require('./util');
      util.isSymbol(value);

- id: node-util-is-undefined
  language: javascript
  message: Node.js 23 removed `util.isUndefined`, which made this same comparison (DEP0058).
  imports: const util = require('util');
  before: util.isUndefined($VALUE)
  after: $VALUE === undefined
  examples:
    - before: if (util.isUndefined(value)) keep(value);
      after: if (value === undefined) keep(value);
  counter_examples:
    - const kept = values.filter(util.isUndefined);
    - |
      const util = require('./util');
      util.isUndefined(value);

- id: node-os-tmpdir
  language: javascript
  message: Node.js 14 removed `os.tmpDir`, an alias of `os.tmpdir` (DEP0022).
  imports: const os = require('os');
  before: os.tmpDir
  after: os.tmpdir
  examples:
    - before: const folder = os.tmpDir();
      after: const folder = os.tmpdir();
  counter_examples:
    - |
      const os = require('./os');
      const folder = os.tmpDir();

- id: node-fs-f-ok
  language: javascript
  message: Node.js deprecates `fs.F_OK`, a copy of `fs.constants.F_OK` (DEP0176).
  imports: const fs = require('fs');
  before: fs.F_OK
  after: fs.constants.F_OK
  examples:
    - before: fs.accessSync(file, fs.F_OK);
      after: fs.accessSync(file, fs.constants.F_OK);
  counter_examples:
    - |
      const fs = require('./fs');
      fs.accessSync(file, fs.F_OK);

- id: node-fs-r-ok
  language: javascript
  message: Node.js deprecates `fs.R_OK`, a copy of `fs.constants.R_OK` (DEP0176).
  imports: const fs = require('fs');
  before: fs.R_OK
  after: fs.constants.R_OK
  examples:
    - before: fs.accessSync(file, fs.R_OK);
      after: fs.accessSync(file, fs.constants.R_OK);
  counter_examples:
    - |
      const fs = require('./fs');
      fs.accessSync(file, fs.R_OK);

- id: node-fs-w-ok
  language: javascript
  message: Node.js deprecates `fs.W_OK`, a copy of `fs.constants.W_OK` (DEP0176).
  imports: const fs = require('fs');
  before: fs.W_OK
  after: fs.constants.W_OK
  examples:
    - before: fs.accessSync(file, fs.W_OK);
      after: fs.accessSync(file, fs.constants.W_OK);
  counter_examples:
    - |
      const fs = require('./fs');
      fs.accessSync(file, fs.W_OK);

- id: node-fs-x-ok
  language: javascript
  message: Node.js deprecates `fs.X_OK`, a copy of `fs.constants.X_OK` (DEP0176).
  imports: const fs = require('fs');
  before: fs.X_OK
  after: fs.constants.X_OK
  examples:
    - before: fs.accessSync(file, fs.X_OK);
      after: fs.accessSync(file, fs.constants.X_OK);
  counter_examples:
    - |
      const fs = require('./fs');
      fs.accessSync(file, fs.X_OK);

- id: node-crypto-pseudo-random-bytes
  language: javascript
  message: Node.js deprecates `crypto.pseudoRandomBytes`, an alias of `randomBytes` (DEP0115).
  imports: const crypto = require('crypto');
  before: crypto.pseudoRandomBytes
  after: crypto.randomBytes
  examples:
    - before: const salt = crypto.pseudoRandomBytes(16);
      after: const salt = crypto.randomBytes(16);
  counter_examples:
    - |
      const crypto = require('./crypto');
      const salt = crypto.pseudoRandomBytes(16);

- id: node-buffer-base64
  language: javascript
  message: >-
    Node.js deprecates the `Buffer` constructor (DEP0005). Given an encoding, it does what `Buffer.from`
    does.
  before: new Buffer($TEXT, 'base64')
  after: Buffer.from($TEXT, 'base64')
  examples:
    - before: const bytes = new Buffer(text, 'base64');
      after: const bytes = Buffer.from(text, 'base64');
  counter_examples:
    - const bytes = new Buffer(sizeOrText);

- id: node-buffer-hex
  language: javascript
  message: >-
    Node.js deprecates the `Buffer` constructor (DEP0005). Given an encoding, it does what `Buffer.from`
    does.
  before: new Buffer($TEXT, 'hex')
  after: Buffer.from($TEXT, 'hex')
  examples:
    - before: const bytes = new Buffer(text, 'hex');
      after: const bytes = Buffer.from(text, 'hex');
  counter_examples:
    - const bytes = new Buffer(sizeOrText);

- id: node-buffer-utf8
  language: javascript
  message: >-
    Node.js deprecates the `Buffer` constructor (DEP0005). Given an encoding, it does what `Buffer.from`
    does.
  before: new Buffer($TEXT, 'utf8')
  after: Buffer.from($TEXT, 'utf8')
  examples:
    - before: const bytes = new Buffer(text, 'utf8');
      after: const bytes = Buffer.from(text, 'utf8');
  counter_examples:
    - const bytes = new Buffer(sizeOrText);
