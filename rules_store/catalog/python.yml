- id: logging-warn
  language: python
  reason: "`logging.warn` is a deprecated alias of `logging.warning`."
  imports: import logging
  before: logging.warn
  after: logging.warning
  words: [warn]
  examples:
    - before: "import logging\nlogging.warn('low on %s', stock)\n"
      after: "import logging\nlogging.warning('low on %s', stock)\n"
  counter_examples:
    - "import warnings\nwarnings.warn('low')\n"

- id: datetime-utcnow
  language: python
  reason: "`datetime.utcnow` is deprecated since Python 3.12, because its result has no time zone."
  imports: from datetime import datetime, timezone
  before: datetime.utcnow()
  after: datetime.now(timezone.utc)
  words: [utcnow]
  examples:
    - before: "from datetime import datetime\nstamp = datetime.utcnow()\n"
      after: "from datetime import datetime, timezone\nstamp = datetime.now(timezone.utc)\n"
  counter_examples:
    - "import arrow\nstamp = arrow.utcnow()\n"

- id: asyncio-iscoroutinefunction
  language: python
  reason: "`asyncio.iscoroutinefunction` is deprecated since Python 3.14."
  imports: import asyncio, inspect
  before: asyncio.iscoroutinefunction
  after: inspect.iscoroutinefunction
  words: [iscoroutinefunction]
  examples:
    - before: "import asyncio\nwaits = asyncio.iscoroutinefunction(hook)\n"
      after: "import inspect\nwaits = inspect.iscoroutinefunction(hook)\n"
  counter_examples:
    - "from inspect import iscoroutinefunction\nwaits = iscoroutinefunction(hook)\n"

- id: numpy-alltrue
  language: python
  reason: NumPy 2.0 removed `alltrue`.
  imports: import numpy as np
  before: np.alltrue
  after: np.all
  words: [alltrue]
  examples:
    - before: "import numpy\nok = numpy.alltrue(mask, axis=0)\n"
      after: "import numpy\nok = numpy.all(mask, axis=0)\n"
  counter_examples:
    - "from checks import alltrue\nok = alltrue(mask)\n"

- id: django-force-text
  language: python
  reason: Django 4.0 removed `force_text`.
  imports: from django.utils.encoding import force_str, force_text
  before: force_text
  after: force_str
  words: [force_text]
  examples:
    - before: "from django.utils.encoding import force_text\nlabel = force_text(raw)\n"
      after: "from django.utils.encoding import force_str\nlabel = force_str(raw)\n"
  counter_examples:
    - "def force_text(raw):\n    return raw\nlabel = force_text(b'')\n"
