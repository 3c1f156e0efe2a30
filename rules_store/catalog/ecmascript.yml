- id: string-trim-left
  language: javascript
  message: ECMAScript keeps `trimLeft` only for old pages. It is the same function as `trimStart`.
  before: $TEXT.trimLeft()
  after: $TEXT.trimStart()
  examples:
    - before: const bare = line.trimLeft();
      after: const bare = line.trimStart();
  counter_examples:
    - const bare = _.trimLeft(line);

- id: string-trim-right
  language: javascript
  message: ECMAScript keeps `trimRight` only for old pages. It is the same function as `trimEnd`.
  before: $TEXT.trimRight()
  after: $TEXT.trimEnd()
  examples:
    - before: const bare = line.trimRight();
      after: const bare = line.trimEnd();
  counter_examples:
    - const bare = _.trimRight(line);
