- id: logging-warn
  language: python
  message: '`logging.warn` is a deprecated alias of `logging.warning`.'
  imports: import logging
  before: logging.warn
  after: logging.warning
  examples:
    - before: logging.warn('low on %s', stock)
      after: logging.warning('low on %s', stock)
  counter_examples:
    - |
      import warnings
      warnings.warn('low')

- id: datetime-utcnow
  language: python
  message: >-
    Python 3.12 deprecates `datetime.utcnow`. The result stays naive, as it was; drop the `replace`
    once everything that it is compared with has a time zone.
  imports: from datetime import datetime, timezone
  before: datetime.utcnow()
  after: datetime.now(timezone.utc).replace(tzinfo=None)
  exact: true
  examples:
    - before: stamp = datetime.utcnow()
      after: stamp = datetime.now(timezone.utc).replace(tzinfo=None)
  counter_examples:
    - |
      import arrow
      stamp = arrow.utcnow()

- id: datetime-utcfromtimestamp
  language: python
  message: Python 3.12 deprecates `datetime.utcfromtimestamp`. The result stays naive, as it was.
  imports: from datetime import datetime, timezone
  before: datetime.utcfromtimestamp($SECONDS)
  after: datetime.fromtimestamp($SECONDS, timezone.utc).replace(tzinfo=None)
  examples:
    - before: born = datetime.utcfromtimestamp(info.st_ctime)
      after: born = datetime.fromtimestamp(info.st_ctime, timezone.utc).replace(tzinfo=None)
  counter_examples:
    - |
      import pandas as pd
      born = pd.Timestamp.utcfromtimestamp(0)

- id: collections-callable
  language: python
  message: >-
    Python 3.10 removed the alias `collections.Callable`. The class itself is in `collections.abc`.
  imports: |
    import collections
    from collections.abc import Callable
  before: collections.Callable
  after: Callable
  examples:
    - before: fits = isinstance(value, collections.Callable)
      after: fits = isinstance(value, Callable)
  counter_examples:
    - |
      import collections.abc
      fits = isinstance(value, collections.abc.Callable)

- id: collections-iterable
  language: python
  message: >-
    Python 3.10 removed the alias `collections.Iterable`. The class itself is in `collections.abc`.
  imports: |
    import collections
    from collections.abc import Iterable
  before: collections.Iterable
  after: Iterable
  examples:
    - before: fits = isinstance(value, collections.Iterable)
      after: fits = isinstance(value, Iterable)
  counter_examples:
    - |
      import collections.abc
      fits = isinstance(value, collections.abc.Iterable)

- id: collections-mapping
  language: python
  message: >-
    Python 3.10 removed the alias `collections.Mapping`. The class itself is in `collections.abc`.
  imports: |
    import collections
    from collections.abc import Mapping
  before: collections.Mapping
  after: Mapping
  examples:
    - before: fits = isinstance(value, collections.Mapping)
      after: fits = isinstance(value, Mapping)
  counter_examples:
    - |
      import collections.abc
      fits = isinstance(value, collections.abc.Mapping)

- id: collections-mutable-mapping
  language: python
  message: >-
    Python 3.10 removed the alias `collections.MutableMapping`. The class itself is in `collections.abc`.
  imports: |
    import collections
    from collections.abc import MutableMapping
  before: collections.MutableMapping
  after: MutableMapping
  examples:
    - before: fits = isinstance(value, collections.MutableMapping)
      after: fits = isinstance(value, MutableMapping)
  counter_examples:
    - |
      import collections.abc
      fits = isinstance(value, collections.abc.MutableMapping)

- id: collections-sequence
  language: python
  message: >-
    Python 3.10 removed the alias `collections.Sequence`. The class itself is in `collections.abc`.
  imports: |
    import collections
    from collections.abc import Sequence
  before: collections.Sequence
  after: Sequence
  examples:
    - before: fits = isinstance(value, collections.Sequence)
      after: fits = isinstance(value, Sequence)
  counter_examples:
    - |
      import collections.abc
      fits = isinstance(value, collections.abc.Sequence)

- id: typing-list
  language: python
  message: >-
    `typing.List` is a deprecated alias since Python 3.9, in which `list` itself takes type arguments.
  imports: from typing import List
  before: List
  after: list
  examples:
    - before: 'def load(keys: List[str]): ...'
      after: 'def load(keys: list[str]): ...'
  counter_examples:
    - |
      from ast import List
      fits = isinstance(node, List)

- id: typing-dict
  language: python
  message: >-
    `typing.Dict` is a deprecated alias since Python 3.9, in which `dict` itself takes type arguments.
  imports: from typing import Dict
  before: Dict
  after: dict
  examples:
    - before: 'def load(keys: Dict[str, int]): ...'
      after: 'def load(keys: dict[str, int]): ...'
  counter_examples:
    - |
      from ast import Dict
      fits = isinstance(node, Dict)

- id: typing-set
  language: python
  message: >-
    `typing.Set` is a deprecated alias since Python 3.9, in which `set` itself takes type arguments.
  imports: from typing import Set
  before: Set
  after: set
  examples:
    - before: 'def load(keys: Set[int]): ...'
      after: 'def load(keys: set[int]): ...'
  counter_examples:
    - |
      from ast import Set
      fits = isinstance(node, Set)

- id: typing-tuple
  language: python
  message: >-
    `typing.Tuple` is a deprecated alias since Python 3.9, in which `tuple` itself takes type
    arguments.
  imports: from typing import Tuple
  before: Tuple
  after: tuple
  examples:
    - before: 'def load(keys: Tuple[int, ...]): ...'
      after: 'def load(keys: tuple[int, ...]): ...'
  counter_examples:
    - |
      from ast import Tuple
      fits = isinstance(node, Tuple)

- id: typing-text
  language: python
  message: '`typing.Text` is another name for `str`, deprecated since Python 3.11.'
  imports: from typing import Text
  before: Text
  after: str
  examples:
    - before: 'def greet(name: Text): ...'
      after: 'def greet(name: str): ...'
  counter_examples:
    - |
      from sqlalchemy import Text
      body = Text()

- id: threading-current-thread
  language: python
  message: Python 3.10 deprecates `threading.currentThread`, which only calls `current_thread`.
  imports: import threading
  before: threading.currentThread
  after: threading.current_thread
  examples:
    - before: name = threading.currentThread().name
      after: name = threading.current_thread().name
  counter_examples:
    - |
      from .compat import threading
      name = threading.currentThread().name

- id: threading-active-count
  language: python
  message: Python 3.10 deprecates `threading.activeCount`, which only calls `active_count`.
  imports: import threading
  before: threading.activeCount
  after: threading.active_count
  examples:
    - before: busy = threading.activeCount() > 1
      after: busy = threading.active_count() > 1
  counter_examples:
    - |
      from .compat import threading
      busy = threading.activeCount() > 1

- id: threading-notify-all
  language: python
  message: Python 3.10 deprecates `Condition.notifyAll`, which only calls `notify_all`.
  before: $CONDITION.notifyAll()
  after: $CONDITION.notify_all()
  examples:
    - before: self.ready.notifyAll()
      after: self.ready.notify_all()
  counter_examples:
    - observers.notifyAll('saved')

- id: base64-encodestring
  language: python
  message: Python 3.9 removed `base64.encodestring`, an alias of `encodebytes`.
  imports: import base64
  before: base64.encodestring
  after: base64.encodebytes
  examples:
    - before: body = base64.encodestring(raw)
      after: body = base64.encodebytes(raw)
  counter_examples:
    - |
      from .compat import base64
      body = base64.encodestring(raw)

- id: base64-decodestring
  language: python
  message: Python 3.9 removed `base64.decodestring`, an alias of `decodebytes`.
  imports: import base64
  before: base64.decodestring
  after: base64.decodebytes
  examples:
    - before: raw = base64.decodestring(body)
      after: raw = base64.decodebytes(body)
  counter_examples:
    - |
      from .compat import base64
      raw = base64.decodestring(body)

- id: cgi-escape
  language: python
  message: >-
    Python 3.8 removed `cgi.escape`. `html.escape` also escapes quotes unless it is told not to.
  imports: |
    import cgi
    import html
  before: cgi.escape($TEXT)
  after: html.escape($TEXT, quote=False)
  examples:
    - before: cell = cgi.escape(title)
      after: cell = html.escape(title, quote=False)
  counter_examples:
    - cell = cgi.escape(title, True)

- id: pipes-quote
  language: python
  message: Python 3.13 removed `pipes`, whose `quote` was that of `shlex`.
  imports: |
    import pipes
    import shlex
  before: pipes.quote
  after: shlex.quote
  examples:
    - before: word = pipes.quote(name)
      after: word = shlex.quote(name)
  counter_examples:
    - |
      from .compat import pipes
      word = pipes.quote(name)

- id: configparser-safe-config-parser
  language: python
  message: Python 3.12 removed `SafeConfigParser`, which added only a warning to `ConfigParser`.
  imports: import configparser
  before: configparser.SafeConfigParser
  after: configparser.ConfigParser
  examples:
    - before: settings = configparser.SafeConfigParser()
      after: settings = configparser.ConfigParser()
  counter_examples:
    - |
      from .compat import configparser
      settings = configparser.SafeConfigParser()

- id: imp-reload
  language: python
  message: Python 3.12 removed `imp`, whose `reload` only called that of `importlib`.
  imports: |
    import imp
    import importlib
  before: imp.reload
  after: importlib.reload
  examples:
    - before: imp.reload(plugin)
      after: importlib.reload(plugin)
  counter_examples:
    - |
      from .compat import imp
      imp.reload(plugin)

- id: socket-error
  language: python
  message: '`socket.error` is a deprecated alias of `OSError`.'
  imports: import socket
  before: socket.error
  after: OSError
  examples:
    - before: |
        try:
            connect()
        except socket.error:
            retry()
      after: |
        try:
            connect()
        except OSError:
            retry()
  counter_examples:
    - |
      from .compat import socket
      try:
          connect()
      except socket.error:
          retry()
